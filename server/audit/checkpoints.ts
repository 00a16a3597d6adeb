import type { KeyObject } from 'node:crypto';
import type { Queries } from '../db/database';
import type { JsonObject } from '../json';
import { ChainCheck, checkedEvent, cutShort, rewritten } from './chain-check';
import { latestCheckpoint, setAside, storeCheckpoint, storedCheckpoints } from './checkpoint-files';
import { type Actor, EMPTY_HEAD } from './event';
import { lastEventOf } from './event-list';
import { asFault, Fault } from './fault';
import type { AuditLog } from './log';
import { eventPages } from './pages';
import { type KeyLocation, loadSigningKey } from './signing-key';
import { type Checkpoint, doubtAbout, type LogState, restoreSchema, type Statement, signStatement } from './statement';

export const RESTORED = 'log.restored';

/**
 * Signs the log as it stands and stores the checkpoint. Throws a `Fault`, and signs nothing, unless the log has grown
 * from the latest checkpoint: otherwise one restart would make a rewritten log good.
 */
export async function signHead(log: AuditLog, location: KeyLocation): Promise<Checkpoint> {
  const key = await loadSigningKey(location);
  const earlier = await latestStanding(log.queries, location.data, key);
  await log.catchUp();
  const state = await grownFrom(log, earlier, key);
  if (earlier?.size === state.size) return earlier;
  const checkpoint = signStatement(key, { type: 'checkpoint', ...state });
  if (state.size > 0) await storeCheckpoint(location.data, checkpoint);
  return checkpoint;
}

/**
 * Records that the database was just replaced from a backup, which held `backedUp`. The event is signed, and so
 * excuses every host's earlier checkpoints, only if the backup agrees with its own; if not, this returns why.
 */
export async function recordRestore(
  log: AuditLog,
  location: KeyLocation,
  { actor, backedUp, data }: { actor: Actor; backedUp?: Checkpoint; data?: JsonObject },
): Promise<Fault | undefined> {
  const key = await loadSigningKey(location);
  const replaced = await latestCheckpoint(location.data).catch(() => undefined);
  const state = await grownFrom(log, backedUp, key).catch(asFault);
  const statement = state instanceof Fault ? undefined : signStatement(key, { type: 'restore', ...state });
  await log.write((transaction) =>
    transaction.append({ type: RESTORED, actor, data: { ...data, replaced, statement } }),
  );
  if (!(state instanceof Fault)) return void (await signHead(log, location));
  if (backedUp) await storeCheckpoint(location.data, backedUp);
  return state;
}

/** The statements that the live log must agree with: its last restore, and the checkpoints stored since. */
export async function standingStatements(queries: Queries, dataDir: string, key: KeyObject): Promise<Statement[]> {
  const restore = await lastRestore(queries, key);
  const statements: Statement[] = restore ? [restore] : [];
  for await (const checkpoint of storedCheckpoints(dataDir)) {
    if (!predates(checkpoint, restore)) statements.push(believed(checkpoint, key));
  }
  return statements;
}

export function believed(checkpoint: Checkpoint, key: KeyObject | undefined): Checkpoint {
  const doubt = doubtAbout(checkpoint, key);
  if (doubt) throw new Fault(`The checkpoint of events 1 to ${checkpoint.size} ${doubt}.`);
  return checkpoint;
}

const predates = (checkpoint: Checkpoint, restore: Statement | undefined) => restore && checkpoint.at < restore.at;

async function latestStanding(queries: Queries, dataDir: string, key: KeyObject): Promise<Checkpoint | undefined> {
  const restore = await lastRestore(queries, key);
  for await (const checkpoint of storedCheckpoints(dataDir)) {
    if (!predates(checkpoint, restore)) return checkpoint;
    await setAside(dataDir, checkpoint);
  }
}

/** A restore counts only if it is signed, and signed for the very place in the chain where it stands. */
async function lastRestore(queries: Queries, key: KeyObject): Promise<Statement | undefined> {
  const event = await lastEventOf(queries, RESTORED);
  const { data: statement } = restoreSchema.safeParse(event?.data?.statement);
  return statement && statement.head === event?.prev && !doubtAbout(statement, key) ? statement : undefined;
}

async function grownFrom(
  { database, queries, head }: AuditLog,
  earlier: Checkpoint | undefined,
  key: KeyObject,
): Promise<LogState> {
  const start = earlier ? { seq: believed(earlier, key).size, hash: earlier.head } : EMPTY_HEAD;
  if (earlier) {
    if (head.seq < earlier.size) throw cutShort(head.seq, earlier);
    const signed = await queries.auditEvent.findUnique({ where: { seq: earlier.size }, select: { hash: true } });
    if (signed?.hash !== earlier.head) throw rewritten(1, earlier);
  }
  const chain = new ChainCheck([], start, earlier?.log);
  for await (const rows of eventPages(database, { gt: start.seq, lte: head.seq })) {
    for (const row of rows) chain.add(checkedEvent(row));
  }
  if (chain.state.head !== head.hash)
    throw new Fault(`Events ${start.seq + 1} to ${head.seq} are no longer as they were written.`, start.seq + 1);
  return chain.state;
}
