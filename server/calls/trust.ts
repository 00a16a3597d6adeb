import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { AuditLog } from '../audit/log';
import { actorOf, type Person } from '../auth/principal';
import { Refusal } from '../errors';
import type { CallRecord } from './record';

const refusedKeySchema = z.object({
  code: z.literal('unsafe-repo'),
  repo: z.string(),
  key: z.string(),
  value: z.string(),
  valueHash: z.string(),
});

/** Trusts the very key and value that the guard refused for a call, so an admin trusts only what was shown. */
export async function trustRefusedKey(log: AuditLog, admin: Person, call: CallRecord): Promise<void> {
  const refused = refusedKeySchema.safeParse(call.error);
  if (!refused.success)
    throw new Refusal('invalid-params', 'That call was not refused for a config key that can be trusted.');
  const { repo, key, value, valueHash } = refused.data;
  await log.write(async (transaction) => {
    const { trustedConfig } = transaction.queries;
    if (await trustedConfig.findFirst({ where: { repo, key, valueHash } })) return;
    const entry = { id: randomUUID(), repo, key, value, valueHash };
    await trustedConfig.create({ data: { ...entry, trustedBy: admin.email, createdAt: transaction.now } });
    transaction.append({ type: 'config.trusted', actor: actorOf(admin), data: entry });
  });
}

export async function untrust(log: AuditLog, admin: Person, id: string): Promise<void> {
  await log.write(async (transaction) => {
    const { trustedConfig } = transaction.queries;
    const entry = await trustedConfig.findUnique({
      where: { id },
      select: { id: true, repo: true, key: true, valueHash: true },
    });
    if (!entry) throw new Refusal('not-found', 'That key is not trusted.');
    await trustedConfig.delete({ where: { id } });
    transaction.append({ type: 'config.untrusted', actor: actorOf(admin), data: entry });
  });
}
