import { Command, Option } from 'commander';
import { connect } from '../../client/environment';
import { type AgentSideOptions, addAgentSideOptions, prepared, seconds } from './agent-side';

interface Options extends AgentSideOptions {
  wait: number;
}

export const command = addAgentSideOptions(new Command('mcp'))
  .description("Serve an agent's MCP client on stdin and stdout, passing its calls to the server")
  .addOption(
    new Option('--wait <seconds>', 'time after which a call answers "pending"')
      .env('COUNTERSIGN_MCP_WAIT_SECONDS')
      .argParser(seconds)
      .default(25),
  )
  .action(async (options: Options) => {
    const connection = connect();
    const [{ serveStdio }, { createMcpServer }, { remoteBackend }] = await Promise.all([
      import('@modelcontextprotocol/server/stdio'),
      import('../api/mcp/server'),
      import('../api/mcp/remote-backend'),
    ]);
    const backend = remoteBackend(connection, options.wait, (request) => prepared(request, options));
    serveStdio(({ era }) => createMcpServer(backend, era));
  });
