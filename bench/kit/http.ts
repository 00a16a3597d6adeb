import http from 'node:http';
import { text } from 'node:stream/consumers';

const agent = new http.Agent({ keepAlive: true, timeout: 4000 });

/** Plain node:http, because fetch would add more than some of what is measured. */
export async function send(url: string, headers: http.OutgoingHttpHeaders, body?: object) {
  const reply = await new Promise<http.IncomingMessage>((resolve, reject) => {
    const options = {
      agent,
      method: body ? 'POST' : 'GET',
      headers: { 'content-type': 'application/json', ...headers },
    };
    http
      .request(url, options, resolve)
      .on('error', reject)
      .end(body && JSON.stringify(body));
  });
  const answer = await text(reply);
  if (Number(reply.statusCode) >= 300) throw new Error(`${url} answered ${reply.statusCode}: ${answer.slice(0, 500)}`);
  return { headers: reply.headers, text: answer };
}

export const bearer = (token: string) => ({ authorization: `Bearer ${token}` });

export type CallTool = (name: string, params: object) => Promise<unknown>;

/** The same small MCP client drives Countersign and its peer. It throws unless the tool succeeded. */
export async function connectMcp(url: string, auth: http.OutgoingHttpHeaders = {}): Promise<CallTool> {
  const protocolVersion = '2025-06-18';
  const headers: http.OutgoingHttpHeaders = { ...auth, accept: 'application/json, text/event-stream' };
  let id = 0;
  const request = (method: string, params: object) => send(url, headers, { jsonrpc: '2.0', id: ++id, method, params });
  const hello = await request('initialize', {
    protocolVersion,
    capabilities: {},
    clientInfo: { name: 'bench', version: '1' },
  });
  headers['mcp-protocol-version'] = protocolVersion;
  if (hello.headers['mcp-session-id']) headers['mcp-session-id'] = hello.headers['mcp-session-id'];
  await send(url, headers, { jsonrpc: '2.0', method: 'notifications/initialized' });
  return async (name, params) => {
    const reply = await request('tools/call', { name, arguments: params });
    const { result } = JSON.parse(/^(?:data: )?(\{.*)$/m.exec(reply.text)?.[1] ?? '{}');
    if (!result || result.isError || result.structuredContent?.status === 'pending')
      throw new Error(`${name}: ${reply.text.slice(0, 500)}`);
    return result.structuredContent;
  };
}
