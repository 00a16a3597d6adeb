import path from 'node:path';
import { Command } from 'commander';
import { listAgents, newAgentSchema, saveAgent } from '../auth/agents';
import { SetupError } from '../errors';
import { addStorageOptions, collect, parseArgument, withLog } from './options';
import { print, printError } from './terminal';

export interface AgentOptions {
  repo?: string;
  root?: string;
  map?: string[];
  owner?: string;
}

export const addAgentOptions = (command: Command): Command =>
  command
    .option('--repo <dir>', 'the repository for calls that name none', (dir) => path.resolve(dir))
    .option('--root <dir>', 'the only folder that the agent may reach', (dir) => path.resolve(dir))
    .option(
      '--map <its-path=server-path>',
      "translate a container's paths, and confine the agent to them; repeatable",
      collect,
    )
    .option('--owner <email>', 'the person whose agent it is');

function parseMap(map: string) {
  const [, agentPath, serverPath] = /^([^=]+)=(.+)$/.exec(map) ?? [];
  if (!agentPath || !serverPath) throw new SetupError(`--map takes ITS_PATH=SERVER_PATH, not "${map}".`);
  return { agentPath: path.normalize(agentPath), serverPath: path.resolve(serverPath) };
}

export const parseAgent = (name: string, { repo, root, map, owner }: AgentOptions) =>
  parseArgument(newAgentSchema, { name, repo, root, owner, maps: map?.map(parseMap) });

export const command = addStorageOptions(new Command('agent')).description('Manage agents and their tokens');

addAgentOptions(command.command('add'))
  .description('Add an agent and print its token; an existing one gets a further token')
  .argument('<name>', 'shown with each of its calls')
  .action(async (name: string, options: AgentOptions) => {
    const agent = parseAgent(name, options);
    print(await withLog(command, (log, actor) => log.write((transaction) => saveAgent(transaction, actor, agent))));
  });

command
  .command('list')
  .description('List the agents')
  .action(async () => {
    for (const { name, revokedAt, repo, root, owner, maps } of await withLog(command, (log) =>
      listAgents(log.queries),
    )) {
      const settings = [repo && `repo=${repo}`, root && `root=${root}`, owner && `owner=${owner}`];
      const mapped = maps.map(({ agentPath, serverPath }) => `map=${agentPath}=${serverPath}`);
      print([name, revokedAt ? 'revoked' : 'active', ...settings, ...mapped].filter(Boolean).join('\t'));
    }
  });

command
  .command('revoke')
  .description("End an agent's tokens and cancel its calls that have not started")
  .argument('<name>', 'the agent')
  .action(async (name: string) => {
    const [{ revokeAgent }, { CallStore }] = await Promise.all([
      import('../calls/decisions'),
      import('../calls/store'),
    ]);
    await withLog(command, (log, actor) => revokeAgent({ log, store: new CallStore(log) }, actor, name));
    printError(`Revoked ${name}.`);
  });
