import { statfs } from 'node:fs/promises';
import type { Context } from './context';
import { sendJson } from './http';
import type { Services } from './services';

const LEAST_FREE_BYTES = 1024 * 1024;

export const isDatabaseUp = ({ log }: Services): Promise<boolean> =>
  log.catchUp().then(
    () => true,
    () => false,
  );

/** Needs no token, so it tells nothing but whether this host can take work. */
export async function serveHealth({ services, response }: Context): Promise<void> {
  if (services.runner.isDraining) return sendJson(response, 503, { status: 'stopping' });
  if (!(await isDatabaseUp(services))) return sendJson(response, 503, { status: 'database-unavailable' });
  const { bavail, bsize, blocks } = await statfs(services.settings.data);
  // Some network file systems report no size at all.
  if (blocks > 0 && bavail * bsize < LEAST_FREE_BYTES) return sendJson(response, 503, { status: 'disk-full' });
  sendJson(response, 200, { status: 'ok' });
}
