import { randomUUID } from 'node:crypto';
import { toNodeHandler } from '@modelcontextprotocol/node';
import {
  createMcpHandler,
  isJSONRPCNotification,
  isJSONRPCRequest,
  type JSONRPCRequest,
  PROTOCOL_VERSION_META_KEY,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/server';
import type { Agent } from '../../auth/agents';
import { Refusal } from '../../errors';
import type { Context } from '../context';
import { readJson } from '../http';
import { requirePrincipal } from '../trpc';
import { localBackend } from './local-backend';
import { ReplyTransport } from './reply-transport';
import { createMcpServer } from './server';

/** A 2025 client that times out keeps its request open, and says so in another one. */
const inFlight = new Map<string, ReplyTransport>();

const flightKey = ({ request }: Context, agent: Agent, requestId: unknown) =>
  JSON.stringify([agent.id, request.headers['mcp-session-id'], requestId]);

/** Streamable HTTP with no session state, so any request works on a server that has just restarted. */
export async function serveMcp(context: Context): Promise<void> {
  const { request, response, services } = context;
  const agent = await requirePrincipal(context);
  if (agent.kind !== 'agent') throw new Refusal('forbidden', "MCP is for agents. Use an agent's token.");
  if (request.method !== 'POST') {
    response.setHeader('Allow', 'POST');
    throw new Refusal('method-not-allowed', 'This route takes POST.');
  }
  const message = await readJson(request, services.limits.maxBodyBytes);
  if (isJSONRPCRequest(message) && isOf2025(context, message)) return serve2025(context, agent, message);
  if (isJSONRPCNotification(message) && message.method === 'notifications/cancelled')
    await inFlight.get(flightKey(context, agent, message.params?.requestId))?.close();
  const handler = createMcpHandler(({ era }) => createMcpServer(localBackend(context, agent), era));
  await toNodeHandler(handler)(request, response, message ?? null);
}

function isOf2025({ request }: Context, { params }: JSONRPCRequest): boolean {
  const version = request.headers['mcp-protocol-version']?.toString();
  const namesVersionInBody = PROTOCOL_VERSION_META_KEY in (params?._meta ?? {});
  return !namesVersionInBody && (version === undefined || SUPPORTED_PROTOCOL_VERSIONS.includes(version));
}

async function serve2025(context: Context, agent: Agent, message: JSONRPCRequest): Promise<void> {
  const { response } = context;
  // Never looked up: it only keeps apart the request ids of clients that share a token.
  if (message.method === 'initialize') response.setHeader('Mcp-Session-Id', randomUUID());
  const transport = new ReplyTransport(response);
  const key = flightKey(context, agent, message.id);
  inFlight.set(key, transport);
  response.once('close', () => inFlight.get(key) === transport && inFlight.delete(key));
  await createMcpServer(localBackend(context, agent), 'legacy').connect(transport);
  transport.onmessage?.(message);
}
