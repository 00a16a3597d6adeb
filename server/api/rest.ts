import querystring from 'node:querystring';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { AnyTRPCProcedure } from '@trpc/server';
import { Refusal } from '../errors';
import type { Context } from './context';
import { readJson, sendJson } from './http';
import { appRouter } from './router';
import type { Meta } from './trpc';

export const REST_PREFIX = '/api/v1';

export const procedures = Object.entries(appRouter._def.procedures as unknown as Record<string, AnyTRPCProcedure>);

export const restRoutes = procedures.flatMap(([name, procedure]) => {
  const { rest } = (procedure._def.meta ?? {}) as Meta;
  if (!rest) return [];
  const pattern = new RegExp(`^${REST_PREFIX}${rest.path.replace(/\{(\w+)\}/g, '(?<$1>[^/]+)')}/?$`);
  return [{ name, procedure, pattern, ...rest }];
});

/** Calls the procedure whose `rest` route matches. One that yields strings is sent as a stream, under its own headers. */
export async function serveRest(context: Context, pathname: string, query: string): Promise<void> {
  const { request, response } = context;
  const matching = restRoutes.filter(({ pattern }) => pattern.test(pathname));
  const route = matching.find(({ method }) => method === request.method);
  if (!route) {
    if (matching.length === 0)
      throw new Refusal('not-found', `There is no such route. ${REST_PREFIX}/openapi.json lists them.`);
    const allowed = matching.map(({ method }) => method).join(', ');
    response.setHeader('Allow', allowed);
    throw new Refusal('method-not-allowed', `This route takes ${allowed}.`);
  }
  const input = readBody(context).then((body) => ({
    ...Object.fromEntries(
      [...new URLSearchParams(query)].filter(([name, value]) => value !== '' && name !== 'sessionKey'),
    ),
    ...body,
    ...pathParameters(route.pattern, pathname),
  }));
  // Its failure reaches the caller through the procedure, unless that refuses first or takes no input.
  input.catch(() => {});
  const gone = new AbortController();
  response.once('close', () => response.writableFinished || gone.abort());
  const { name: path, procedure } = route;
  const output = await procedure({
    ctx: context,
    path,
    type: procedure._def.type,
    getRawInput: () => input,
    signal: gone.signal,
    batchIndex: 0,
  });
  if (Symbol.asyncIterator in Object(output)) await pipeline(Readable.from(output), response);
  else sendJson(response, 200, output);
}

async function readBody({ request, services }: Context): Promise<object> {
  const body = request.method === 'GET' ? {} : ((await readJson(request, services.limits.maxBodyBytes)) ?? {});
  if (typeof body !== 'object' || Array.isArray(body))
    throw new Refusal('invalid-params', 'The body must be a JSON object.');
  return body;
}

function pathParameters(pattern: RegExp, pathname: string): object {
  return Object.fromEntries(
    Object.entries(pattern.exec(pathname)?.groups ?? {}).map(([name, value]) => [name, querystring.unescape(value)]),
  );
}
