import { createPublicKey, type KeyObject, sign, verify } from 'node:crypto';
import { z } from 'zod';
import { canonicalJson } from '../json';
import { FORMAT_VERSION } from './event';
import { keyText } from './signing-key';

const hash = z.string().regex(/^[0-9a-f]{64}$/);

/** What every signed statement says: at this time, this log had this many events and ended in this hash. */
const statementSchema = z.strictObject({
  v: z.literal(FORMAT_VERSION),
  /** The hash of the log's first event. */
  log: hash,
  size: z.int().min(0),
  head: hash,
  at: z.iso.datetime(),
  key: z.string(),
  signature: z.string(),
});
export type Statement = z.infer<typeof statementSchema>;

export type LogState = Pick<Statement, 'log' | 'size' | 'head'>;

export const checkpointSchema = statementSchema.extend({ type: z.literal('checkpoint') });
export type Checkpoint = z.infer<typeof checkpointSchema>;

/** The log as a restore left it. It takes the place of the checkpoints made before. */
export const restoreSchema = statementSchema.extend({ type: z.literal('restore') });

/** Ends a filtered export or a CSV one. `digest` covers all that comes before it. */
export const reportSchema = statementSchema.extend({
  type: z.literal('report'),
  format: z.enum(['jsonl', 'csv']),
  filter: z.record(z.string(), z.string()),
  calls: z.int().min(0),
  digest: hash,
});
export type Report = z.infer<typeof reportSchema>;

export function signStatement<const Claim extends LogState & { type: string }>(key: KeyObject, claim: Claim) {
  const content = { ...claim, v: FORMAT_VERSION, at: new Date().toISOString(), key: keyText(key) } as const;
  return { ...content, signature: sign(null, Buffer.from(canonicalJson(content)), key).toString('base64') };
}

/** Why the statement cannot be believed, to follow its name in a sentence. Without `trusted`, its own key is used. */
export function doubtAbout({ signature, ...content }: Statement, trusted?: KeyObject): string | undefined {
  if (trusted && content.key !== keyText(trusted)) return `was signed with another key (${content.key})`;
  try {
    const key = createPublicKey({ key: Buffer.from(content.key, 'base64'), type: 'spki', format: 'der' });
    const bytes = Buffer.from(signature, 'base64');
    // Decoding skips stray characters, and an altered signature must not pass.
    if (bytes.toString('base64') === signature && verify(null, Buffer.from(canonicalJson(content)), key, bytes)) return;
  } catch {
    return 'names a key that cannot be read';
  }
  return 'does not match its signature';
}
