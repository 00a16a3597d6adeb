import type { Context } from './context';
import { sendJson } from './http';

export async function serveHealth({ services, response }: Context): Promise<void> {
  await services.log.catchUp();
  sendJson(response, 200, { status: 'ok' });
}
