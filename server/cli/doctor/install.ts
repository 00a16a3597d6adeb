import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { exchange } from '../../../client/http';
import { sqliteFile } from '../../db/sqlite';
import { messageOf } from '../../errors';
import { requireGit } from '../../git/version';
import type { StorageSettings } from '../../settings';
import { openLog } from '../../storage';
import { type Finding, fail, ok, warn } from './finding';

const SILENCE_SECONDS = 5;

export const checkGit = async (): Promise<Finding> => ok(`version ${await requireGit(process.env)}`);

export const hasDatabase = ({ data, databaseUrl }: StorageSettings): boolean =>
  Boolean(databaseUrl) || existsSync(sqliteFile(data));

export async function checkDatabase(settings: StorageSettings): Promise<Finding> {
  if (!hasDatabase(settings))
    return warn(`none yet in ${settings.data}`, '`countersign serve` makes it. If it is elsewhere, pass --data.');
  const log = await openLog(settings);
  try {
    const place = settings.databaseUrl ? 'PostgreSQL' : `SQLite in ${settings.data}`;
    if ((await log.queries.user.count({ where: { role: 'admin' } })) === 0)
      return warn(`${place} has no admin`, 'Open the link that `countersign serve` prints when it starts.');
    if (statSync(settings.data).mode & 0o077)
      return warn(`${place}; other users can open the data folder`, `chmod 700 ${settings.data}`);
    return ok(`${place}, ${log.head.seq} audit events`);
  } finally {
    await log.close();
  }
}

export function checkWorkspace(folder: string): Finding {
  const found = statSync(folder, { throwIfNoEntry: false });
  if (!found) return warn(`${folder} does not exist`, '`countersign serve` makes it. For another, pass --workspace.');
  if (!found.isDirectory()) return fail(`${folder} is not a folder`, 'Name a folder with --workspace.');
  try {
    accessSync(folder, constants.R_OK | constants.W_OK | constants.X_OK);
    return ok(folder);
  } catch {
    return fail(`${folder} is not writable`, "Give the server's OS user write access to it.");
  }
}

export async function checkServer(url: string): Promise<Finding> {
  const fix = 'Start it with `countersign serve`, or name its address with --url.';
  try {
    const { status, text } = await exchange(new URL('/healthz', url), { silenceSeconds: SILENCE_SECONDS });
    const { status: state, error } = text.startsWith('{') ? JSON.parse(text) : { status: undefined, error: undefined };
    if (status === 200 && state === 'ok') return ok(`answers at ${url}`);
    if (status === 503 && state) return fail(`${url} is up, but ${state}`, "The server's log has the cause.");
    return fail(`${url} answers with HTTP ${status}`, error?.message ?? fix);
  } catch (error) {
    return fail(`no answer at ${url} (${messageOf(error)})`, fix);
  }
}

export async function checkToken(url: string, token: string): Promise<Finding> {
  const options = { headers: { authorization: `Bearer ${token}` }, silenceSeconds: SILENCE_SECONDS };
  // Only an agent gets past the checks of /mcp, to be told that it takes no GET.
  const { status } = await exchange(new URL('/mcp', url), options);
  if (status === 405) return ok("is an agent's");
  const problem = status === 403 ? "is a person's, not an agent's" : 'is unknown or revoked';
  return fail(problem, '`countersign agent add NAME` prints a new one.');
}
