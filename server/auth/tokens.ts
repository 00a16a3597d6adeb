import { randomBytes, randomUUID } from 'node:crypto';
import type { Actor } from '../audit/event';
import type { Transaction } from '../audit/transaction';
import { sha256 } from '../json';

const PREFIX = 'csign_';

export interface TokenRequest {
  kind: 'agent' | 'personal' | 'session';
  via: string;
  holder: { id: string; name: string };
  label?: string;
  expiresAt?: Date;
}

export const newSecret = (): string => PREFIX + randomBytes(32).toString('hex');

/** Returns the secret, which is never seen again. */
export async function issueToken(transaction: Transaction, actor: Actor, request: TokenRequest): Promise<string> {
  const { holder, ...fields } = request;
  const [id, secret] = [randomUUID(), newSecret()];
  const owner = fields.kind === 'agent' ? { agentId: holder.id } : { userId: holder.id };
  await transaction.queries.token.create({
    data: { id, hash: sha256(secret), createdAt: transaction.now, ...fields, ...owner },
  });
  const type = fields.kind === 'session' ? 'session.started' : 'token.issued';
  transaction.append({ type, actor, data: { id, holder: holder.name, ...fields } });
  return secret;
}
