import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import http, { type IncomingMessage, type ServerResponse } from 'node:http';
import https from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { buffer, json } from 'node:stream/consumers';
import type { GitServer } from './servers';

export interface HttpServerOptions {
  /** With a password, every request needs it, and the server's `gitConfig` has a credential helper that knows it. */
  password?: string;
  tls?: boolean;
  /** Sees each request first. Returns true if it has dealt with it. */
  intercept?(request: IncomingMessage, response: ServerResponse): boolean | undefined;
}

export interface HttpGitServer extends GitServer {
  /** `METHOD path` of each request that had the password. */
  requests: string[];
  connections: number;
  lfsObjects: Map<string, Buffer>;
}

export function selfSigned(root: string) {
  const folder = mkdtempSync(join(root, '.tls-'));
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -keyout key -out cert';
  const name = ['-subj', '/CN=127.0.0.1', '-addext', 'subjectAltName=IP:127.0.0.1'];
  execFileSync('openssl', [...request.split(' '), ...name], { cwd: folder, stdio: 'pipe' });
  const certFile = join(folder, 'cert');
  return { certFile, cert: readFileSync(certFile), key: readFileSync(join(folder, 'key')) };
}

/** Hands a request to `git http-backend`, a CGI program. */
function runBackend(root: string, request: IncomingMessage, response: ServerResponse) {
  const url = new URL(request.url!, 'http://server');
  const backend = spawn('git', ['http-backend'], {
    stdio: ['pipe', 'pipe', 'ignore'],
    env: {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: root,
      GIT_HTTP_EXPORT_ALL: '1',
      REMOTE_USER: 'agent',
      REQUEST_METHOD: request.method,
      PATH_INFO: decodeURIComponent(url.pathname),
      QUERY_STRING: url.search.slice(1),
      CONTENT_TYPE: request.headers['content-type'],
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
      GIT_PROTOCOL: request.headers['git-protocol'] as string | undefined,
    } as any,
  });
  request.pipe(backend.stdin).on('error', () => {});
  let head = Buffer.alloc(0);
  backend.stdout.on('end', () => response.end());
  backend.stdout.on('data', (chunk: Buffer) => {
    if (response.headersSent) return void response.write(chunk);
    head = Buffer.concat([head, chunk]);
    const end = head.indexOf('\r\n\r\n');
    if (end < 0) return;
    const lines = head.toString('latin1', 0, end).split('\r\n');
    const { Status = '200', ...headers } = Object.fromEntries(lines.map((line) => line.split(': ')));
    response.writeHead(Number.parseInt(Status, 10), headers).write(head.subarray(end + 4));
  });
}

/** The Git LFS batch API. */
async function answerLfs(server: HttpGitServer, request: IncomingMessage, response: ServerResponse) {
  const path = request.url!;
  if (request.method === 'PUT') {
    server.lfsObjects.set(path.split('/').at(-1)!, await buffer(request));
    return void response.end();
  }
  const stored = server.lfsObjects.get(path.split('/').at(-1)!);
  if (stored) return void response.end(stored);
  if (!path.endsWith('/objects/batch')) return void response.writeHead(404).end();
  const { operation, objects } = (await json(request)) as { operation: string; objects: { oid: string }[] };
  const answers = objects.map((object) => {
    const action = { href: server.url(path.slice(1).replace(/batch$/, object.oid)) };
    const isDone = operation === 'upload' && server.lfsObjects.has(object.oid);
    return isDone ? object : { ...object, actions: { [operation]: action } };
  });
  response.writeHead(200, { 'content-type': 'application/vnd.git-lfs+json' }).end(JSON.stringify({ objects: answers }));
}

/** Serves the repositories under `root` with git's smart HTTP protocol, on loopback. */
export async function startHttpServer(root: string, options: HttpServerOptions = {}): Promise<HttpGitServer> {
  const { password, intercept } = options;
  mkdirSync(root, { recursive: true });
  const authorization = password && `Basic ${Buffer.from(`agent:${password}`).toString('base64')}`;
  const tls = options.tls ? selfSigned(root) : undefined;
  const listener = tls ? https.createServer(tls) : http.createServer();
  listener.on('connection', () => server.connections++);
  listener.on('request', (request: IncomingMessage, response: ServerResponse) => {
    if (intercept?.(request, response)) return;
    if (authorization && request.headers.authorization !== authorization) {
      return void response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end();
    }
    server.requests.push(`${request.method} ${request.url}`);
    if (request.url!.includes('/info/lfs/')) void answerLfs(server, request, response);
    else runBackend(root, request, response);
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');

  const origin = `${tls ? 'https' : 'http'}://127.0.0.1:${(listener.address() as AddressInfo).port}`;
  let gitConfig = tls ? `[http "${origin}"]\nsslCAInfo = ${tls.certFile}\n` : '';
  if (password) {
    const store = join(mkdtempSync(join(root, '.credentials-')), 'store');
    writeFileSync(store, `${origin.replace('://', `://agent:${encodeURIComponent(password)}@`)}\n`);
    gitConfig += `[credential "${origin}"]\nhelper = store --file=${store}\n`;
  }
  const server: HttpGitServer = {
    url: (name) => `${origin}/${name}`,
    gitConfig,
    requests: [],
    connections: 0,
    lfsObjects: new Map(),
    async close() {
      listener.closeAllConnections();
      await once(listener.close(), 'close');
    },
  };
  return server;
}
