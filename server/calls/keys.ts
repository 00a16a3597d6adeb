import type { AuditLog } from '../audit/log';
import { Refusal } from '../errors';
import { type CallRecord, recordOf } from './record';

export type Idempotency = NonNullable<CallRecord['idempotency']>;

/** The call that a key stands for, and the body that came with the key. */
export interface KeyedCall {
  record: CallRecord;
  bodyHash: string | undefined;
}

export async function findByKey({ queries }: AuditLog, key: string): Promise<KeyedCall | undefined> {
  const joined = await queries.joinedKey.findUnique({ where: { key } });
  const where = joined ? { id: joined.callId } : { idempotencyKey: key };
  const row = await queries.call.findUnique({ where, select: { state: true } });
  const record = row && recordOf(row);
  return record ? { record, bodyHash: (joined ?? record.idempotency)?.bodyHash } : undefined;
}

/** A request that was answered with another's call must get that call again, also once it has finished. */
export async function keepKey(log: AuditLog, idempotency: Idempotency, record: CallRecord): Promise<KeyedCall> {
  if (record.idempotency?.key !== idempotency.key)
    await log.write(({ queries }) => queries.joinedKey.create({ data: { ...idempotency, callId: record.id } }));
  return { record, bodyHash: idempotency.bodyHash };
}

export function requireSameBody({ record, bodyHash }: KeyedCall, asked: Idempotency): CallRecord {
  if (bodyHash === asked.bodyHash) return record;
  const message = `That Idempotency-Key was used for another request (call ${record.id}). Use a new key.`;
  throw new Refusal('idempotency-conflict', message);
}
