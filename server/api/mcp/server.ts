import { McpServer, type Server } from '@modelcontextprotocol/server';
import { TasksExtension } from '@modelcontextprotocol/server/ext/tasks';
import { version } from '../../../package.json';
import type { Backend } from './backend';
import { ToolRequest } from './call-tool';
import { taskStore } from './tasks';
import { INSTRUCTIONS, toolList } from './tool-list';

/**
 * Cheap enough to make for each request. Tools are not registered one by one: the list is built once, and
 * arguments reach the procedure unchecked, so that its rules for blank and unknown parameters hold here too.
 */
export function createMcpServer(backend: Backend, era: 'legacy' | 'modern'): Server {
  const extensions = era === 'modern' ? [new TasksExtension(taskStore(backend))] : [];
  const { server } = new McpServer({ name: 'countersign', version }, { instructions: INSTRUCTIONS, extensions });
  server.registerCapabilities({ tools: {} });
  server.setRequestHandler('tools/list', () => ({ tools: toolList }));
  server.setRequestHandler('tools/call', ({ params }, context) =>
    new ToolRequest(backend, context).answer(params.name, params.arguments ?? {}),
  );
  return server;
}
