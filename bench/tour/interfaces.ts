import { get } from 'node:http';
import { createInterface } from 'node:readline';
import type { Call } from '../../server/calls/call';
import { BIN } from '../../server/testing/product';
import { type Gate, succeeded } from '../kit/gate';
import { bearer, connectMcp, send } from '../kit/http';
import { run } from '../kit/processes';

export type Interface = (tool: string, params: object, repo: string) => Promise<unknown>;

/** Each way in for an agent. All of them return when the call has succeeded, and throw otherwise. */
export async function interfacesOf(gate: Gate) {
  const auth = bearer(gate.tokens.agent);
  const mcp = await connectMcp(`${gate.url()}/mcp`, auth);
  const env = { ...gate.env, COUNTERSIGN_URL: gate.url(), COUNTERSIGN_TOKEN: gate.tokens.agent };
  return {
    REST: async (tool, params, repo) => succeeded(await gate.submit({ tool, params, repo, wait: 60 })),
    async tRPC(tool, params, repo) {
      const { text } = await send(`${gate.url()}/api/trpc/calls.submit`, auth, { tool, params, repo, wait: 60 });
      return succeeded(JSON.parse(text).result.data);
    },
    MCP: (tool, params, repo) => mcp(tool, { ...params, repo }),
    CLI: (tool, params, repo) => run(process.execPath, [BIN, 'call', tool, JSON.stringify(params)], { cwd: repo, env }),
  } satisfies Record<string, Interface>;
}

/** Stands in for an operator with no reaction time, for the dangerous calls that no rule lets through. */
export function approveEverything(gate: Gate): void {
  const url = `${gate.url()}/api/trpc/live.feed?input={}`;
  get(url, { headers: bearer(gate.tokens.admin) }, (feed) => {
    createInterface(feed)
      .on('error', () => {})
      .on('line', (line) => {
        const call: Call | undefined = line.startsWith('data: {"event"') ? JSON.parse(line.slice(6)).call : undefined;
        if (call?.status === 'pending') gate.approve(call).catch(console.error);
      });
  });
}
