import { z } from 'zod';
import type { Actor } from '../audit/event';
import type { AuditLog } from '../audit/log';
import type { OpenCalls } from '../calls/open-calls';
import type { Patch } from '../calls/record';
import type { Status } from '../calls/status';
import type { CallStore } from '../calls/store';
import { Refusal } from '../errors';
import type { ThisHost } from './this-host';

export const hostSchema = z.object({
  name: z.string(),
  names: z.array(z.string()).describe('Every name that its calls carry, the present one first'),
  status: z.enum(['up', 'down']),
  isThisHost: z.boolean().describe('Whether it is the one that answered'),
  url: z.string(),
  version: z.string(),
  workspaces: z.array(z.string()),
  startedAt: z.iso.datetime(),
  seenAt: z.iso.datetime().describe('Its latest heartbeat'),
  freeBytes: z.number().describe('On the fullest of its data and workspace disks'),
  memoryBytes: z.number(),
  keyAdvice: z.string().nullable().describe('How to give it the signing key, if it lacks that'),
  calls: z.object({ pending: z.number(), approved: z.number(), running: z.number() }),
});
export type Host = z.infer<typeof hostSchema>;

const ABANDONED: Patch = {
  status: 'interrupted',
  error: {
    code: 'interrupted',
    message: 'Its host went down while the call was running, and was removed. Nobody has checked what the call did.',
  },
};

interface Viewer {
  log: AuditLog;
  open: OpenCalls;
  store: CallStore;
  host: ThisHost;
  publicUrl: string;
}

/** A host is up while it holds its name in the database, so a crash shows at once and no clocks are compared. */
export async function listHosts({ log, open, host, publicUrl }: Viewer): Promise<Host[]> {
  const rows = await log.queries.host.findMany({ orderBy: { startedAt: 'desc' } });
  const running = (await log.database.peers?.runningAmong(rows.map(({ name }) => name))) ?? [host.name];
  const here = { url: publicUrl, ...(await host.vitals()) };
  // Hosts started from a copy of one data folder share its id, and each that runs is listed.
  const current = rows.filter(
    (row) =>
      running.includes(row.name) ||
      (row === rows.find(({ folderId }) => folderId === row.folderId) &&
        !rows.some(({ folderId, name }) => folderId === row.folderId && running.includes(name))),
  );
  const calls = [...open.all()];
  return current
    .map((row): Host => {
      const isThisHost = row.name === host.name;
      const { name, url, version, startedAt, seenAt, freeBytes, memoryBytes } = { ...row, ...(isThisHost && here) };
      const former = rows.filter((other) => other.folderId === row.folderId && !current.includes(other));
      const names = [name, ...former.map((other) => other.name)];
      const count = (status: Status) =>
        calls.filter((call) => call.status === status && names.includes(call.node)).length;
      return {
        ...{ name, names, url, version, isThisHost, freeBytes, memoryBytes },
        status: running.includes(name) ? 'up' : 'down',
        keyAdvice: row.keyAdvice,
        workspaces: JSON.parse(row.workspaces),
        startedAt: startedAt.toISOString(),
        seenAt: seenAt.toISOString(),
        calls: { pending: count('pending'), approved: count('approved'), running: count('running') },
      };
    })
    .sort((a, b) => a.name.localeCompare(b.name));
}

/** Takes a retired host off the list. Its calls stay in the log, and it comes back if it starts again. */
export async function removeHost(viewer: Viewer, actor: Actor, name: string): Promise<void> {
  const host = (await listHosts(viewer)).find((listed) => listed.name === name);
  if (!host) throw new Refusal('not-found', `There is no host named ${name}.`);
  if (host.status === 'up') throw new Refusal('invalid-params', `${name} is running. Stop it first.`);
  await viewer.log.write(async (transaction) => {
    await transaction.queries.host.deleteMany({ where: { name: { in: host.names } } });
    transaction.append({ type: 'host.removed', actor, data: { name } });
    // Only their host could settle these, and unlike the others they never expire.
    const where = { node: { in: host.names }, status: 'running' };
    for (const { id } of await transaction.queries.call.findMany({ where, select: { id: true } }))
      await viewer.store.changeIn(transaction, id, () => [{ actor, patch: ABANDONED }]);
  });
}
