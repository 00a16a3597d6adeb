import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as Client2025 } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as Stdio2025 } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as Http2025 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { onTestFinished } from 'vitest';
import { BIN } from '../../../testing/product';

export type Generation = '2025' | '2026';
export type Wire = 'http' | 'stdio';

export interface Target {
  url: string;
  token: string;
  cwd: string;
  env?: Record<string, string | undefined>;
  args?: string[];
}

const INFO = { name: 'test', version: '1' };

/** An official client, which has listed the tools and so checks each answer against its output schema. */
export async function mcpClient(generation: Generation, wire: Wire, target: Target, extensions: any[] = []) {
  const isOld = generation === '2025';
  const { url, token, cwd, env, args = [] } = target;
  const client: any = isOld
    ? new Client2025(INFO)
    : new Client(INFO, { versionNegotiation: { mode: { pin: '2026-07-28' } }, extensions });
  const transport =
    wire === 'http'
      ? new (isOld ? Http2025 : StreamableHTTPClientTransport)(new URL('/mcp', url), {
          requestInit: { headers: { authorization: `Bearer ${token}` } },
        })
      : new (isOld ? Stdio2025 : StdioClientTransport)({
          command: process.execPath,
          args: [BIN, 'mcp', ...args],
          cwd,
          env: { ...env, COUNTERSIGN_URL: url, COUNTERSIGN_TOKEN: token },
        });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const { tools } = await client.listTools();
  const call = (name: string, args = {}, options?: object): Promise<any> =>
    isOld
      ? client.callTool({ name, arguments: args }, undefined, options)
      : client.callTool({ name, arguments: args }, options);
  return { tools: tools as any[], call };
}
