import type { Context } from './context';
import { sendJson } from './http';
import type { Services } from './services';

export const isDatabaseUp = ({ log }: Services): Promise<boolean> =>
  log.catchUp().then(
    () => true,
    () => false,
  );

/** Needs no token, so it tells nothing but whether this host can take work. */
export async function serveHealth({ services, response }: Context): Promise<void> {
  if (services.runner.isDraining) return sendJson(response, 503, { status: 'stopping' });
  if (!(await isDatabaseUp(services))) return sendJson(response, 503, { status: 'database-unavailable' });
  sendJson(response, 200, { status: 'ok' });
}
