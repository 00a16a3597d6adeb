import type { IncomingHttpHeaders } from 'node:http';

export interface Reply {
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
}

export interface Exchange {
  headers?: Record<string, string>;
  /** Makes it a POST. */
  body?: string;
  /** Silence after which the connection counts as dead. */
  silenceSeconds: number;
  signal?: AbortSignal;
}

/** One HTTP request. The first `fetch`, and on newer Node an `import` of node:http, would double a command's start-up. */
export function exchange(url: URL, { headers, body, silenceSeconds, signal }: Exchange): Promise<Reply> {
  const { request } =
    url.protocol === 'https:' ? process.getBuiltinModule('node:https') : process.getBuiltinModule('node:http');
  return new Promise((resolve, reject) => {
    const options = { method: body === undefined ? 'GET' : 'POST', headers, signal, timeout: silenceSeconds * 1000 };
    const outgoing = request(url, options, (incoming) => {
      let text = '';
      incoming.setEncoding('utf8').on('data', (chunk) => {
        text += chunk;
      });
      incoming.on('end', () => resolve({ status: incoming.statusCode ?? 0, headers: incoming.headers, text }));
      incoming.on('error', reject);
    });
    outgoing.on('timeout', () => outgoing.destroy(new Error(`no answer in ${silenceSeconds} seconds`)));
    outgoing.on('error', reject).end(body);
  });
}
