import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

/** A receiver on loopback that keeps what it is sent. Set `answer` to make it misbehave. */
export async function startReceiver() {
  const requests: { url: string; headers: Record<string, string>; body: string; json: any }[] = [];
  const http = createServer(async (request, response) => {
    const body = await text(request);
    requests.push({ url: request.url!, headers: request.headers as any, body, json: JSON.parse(body || '{}') });
    receiver.answer(response);
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  const { port } = http.address() as AddressInfo;
  const receiver = {
    url: `http://127.0.0.1:${port}/services/T0/B0/the-secret-part`,
    requests,
    answer: (response: ServerResponse): unknown => response.end('ok'),
    ofType: (type: string) => requests.filter(({ json }) => json.type === type),
    /** Every call that a webhook message named, in order. */
    calls: () => receiver.ofType('calls.pending').flatMap(({ json }) => json.data.calls),
    stop: () => void http.close().closeAllConnections(),
    startAgain: () => once(http.listen(port, '127.0.0.1'), 'listening'),
  };
  return receiver;
}
