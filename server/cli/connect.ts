import { Argument, Command } from 'commander';
import { originOf } from '../../client/connection';
import { tokenFromEnvironment, urlFromEnvironment } from '../../client/environment';
import { saveAgent } from '../auth/agents';
import { Directory } from '../auth/directory';
import { SetupError } from '../errors';
import { packagePath } from '../package-root';
import { type AgentOptions, addAgentOptions, parseAgent } from './agent';
import { CLIENTS, type ClientName, type Launch } from './connect/clients';
import { editedContent, replaceFile } from './connect/settings-file';
import { savedToken, saveToken, tokenFileOf } from './connect/token-file';
import { addStorageOptions, withLog } from './options';
import { print, printError } from './terminal';

interface Options extends AgentOptions {
  name?: string;
  url: string;
  print?: boolean;
  runHooks?: boolean;
}

const HELP = `
The client's other settings stay as they are, and running this again is harmless. The token is kept
in a file of its own that only you can read, so settings that you keep in a repository hold no secret.

For a server on another machine, make the agent there and pass its token:
  COUNTERSIGN_URL=https://gate.example.com COUNTERSIGN_TOKEN=... countersign connect codex`;

export const command = addStorageOptions(addAgentOptions(new Command('connect')))
  .description("Create an agent and add Countersign to a coding agent's user-level settings")
  .addArgument(new Argument('<client>', 'the coding agent').choices(Object.keys(CLIENTS)))
  .option('--name <name>', "the agent's name (default: the client's)")
  .option('--url <url>', "the server's address (env: COUNTERSIGN_URL)", urlFromEnvironment())
  .option('--run-hooks', "run the repository's pre-commit, commit-msg and pre-push hooks before submitting")
  .option('--print', 'only show the settings; create and change nothing')
  .addHelpText('after', HELP)
  .action(async (client: ClientName, options: Options) => {
    const url = originOf(options.url);
    const tokenFile = tokenFileOf(client);
    const editsWith = (env: Launch['env']) =>
      CLIENTS[client]({
        program: [process.execPath, packagePath('dist/countersign.cjs')],
        env: { COUNTERSIGN_URL: url, ...env },
        // With --map it is a path of the server, which means nothing to the bridge.
        repo: options.map ? undefined : options.repo,
        runHooks: options.runHooks,
      });

    if (options.print) {
      for (const { file, edit } of editsWith({ COUNTERSIGN_TOKEN: 'TOKEN' })) print(`# ${file}\n${edit('')}`);
      return printError(`\`countersign agent add ${options.name ?? client}\` prints a token to put in place of TOKEN.`);
    }

    const edits = editsWith({ COUNTERSIGN_TOKEN_FILE: tokenFile });
    // Tried first, so that a file we cannot edit leaves no agent and no half set-up behind.
    edits.forEach(editedContent);
    saveToken(tokenFile, await tokenFor(client, options, savedToken(tokenFile)));
    for (const edit of edits) {
      const content = editedContent(edit);
      if (content !== undefined) replaceFile(edit.file, content);
      print(`${content === undefined ? 'Already set up in' : 'Updated'} ${edit.file}`);
    }
    print(`Restart ${client} to use the server at ${url}.`);
    print('An agent with a shell can still go around the gate: `countersign doctor` says how to close that.');
  });

async function tokenFor(client: ClientName, options: Options, saved: string): Promise<string> {
  const agent = parseAgent(options.name ?? client, options);
  const hasSettings = Boolean(options.root || options.map || options.owner);
  const given = tokenFromEnvironment();
  if (given) {
    if (!hasSettings && !options.name) return given;
    throw new SetupError(
      'COUNTERSIGN_TOKEN names an existing agent. Unset it to use --name, --root, --map or --owner.',
    );
  }
  return withLog(command, async (log, actor) => {
    const holder = await new Directory(log).authenticate(saved, 'header');
    if (holder?.kind === 'agent' && holder.name === agent.name && !hasSettings && !agent.repo) return saved;
    return log.write((transaction) => saveAgent(transaction, actor, agent));
  });
}
