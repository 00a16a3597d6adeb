import { type ChildProcess, execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import net, { type AddressInfo, type Socket } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';

/** A real git server on loopback. Nothing here needs a test runner, so benchmarks can use it too. */
export interface GitServer {
  /** The URL of a repository in the server's root folder. */
  url(name: string): string;
  /** What a client adds to its global git config to be let in. */
  gitConfig: string;
  close(): Promise<void>;
}

const SSHD = ['/usr/sbin/sshd', '/usr/bin/sshd'].find((path) => existsSync(path));

/** In CI a missing program fails its tests instead of skipping them. */
export const lacksSshd = !SSHD && !process.env.CI;
export const lacksLfs = () => spawnSync('git', ['lfs', 'version']).status !== 0 && !process.env.CI;

async function listen(onConnection: (socket: Socket) => ChildProcess | undefined) {
  const open = new Map<Socket, ChildProcess | undefined>();
  const listener = net.createServer({ pauseOnConnect: true }, (socket) => {
    socket.on('error', () => {});
    const child = onConnection(socket);
    child?.on('exit', () => socket.destroy());
    open.set(socket, child);
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  return {
    port: (listener.address() as AddressInfo).port,
    async close() {
      for (const [socket, child] of open) {
        socket.destroy();
        child?.kill();
      }
      await once(listener.close(), 'close');
    },
  };
}

/** Starts the program for each connection, as inetd does, so that no port has to be guessed. */
const listenWith = (program: string, args: string[]) =>
  listen((socket) => spawn(program, args, { stdio: [socket, socket, 'ignore'] }));

export async function startGitDaemon(root: string): Promise<GitServer> {
  const options = ['--inetd', '--export-all', '--enable=receive-pack', '--log-destination=none', `--base-path=${root}`];
  const { port, close } = await listenWith('git', ['daemon', ...options]);
  return { url: (name) => `git://127.0.0.1:${port}/${name}`, gitConfig: '', close };
}

/** OpenSSH, letting in the current user with a new key. With `admit` off it knows no key. */
export async function startSshServer(root: string, { admit = true } = {}): Promise<GitServer> {
  const folder = mkdtempSync(join(root, '.ssh-'));
  const file = (name: string) => join(folder, name);
  for (const name of ['host', 'client'])
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', file(name)]);
  const settings = [
    `HostKey ${file('host')}`,
    `AuthorizedKeysFile ${admit ? file('client.pub') : 'none'}`,
    'StrictModes no',
    'PasswordAuthentication no',
    'KbdInteractiveAuthentication no',
    'PermitUserRC no',
    `SetEnv PATH=${process.env.PATH} HOME=${folder}`,
  ];
  writeFileSync(file('sshd_config'), `${settings.join('\n')}\n`);
  // As root, sshd does not start without the folder that its service would have made.
  if (userInfo().uid === 0) mkdirSync('/run/sshd', { recursive: true });
  const { port, close } = await listenWith(SSHD ?? 'sshd', ['-i', '-e', '-f', file('sshd_config')]);
  writeFileSync(file('known_hosts'), `[127.0.0.1]:${port} ${readFileSync(file('host.pub'), 'utf8')}`);
  const client = `ssh -F none -i ${file('client')} -o IdentitiesOnly=yes -o IdentityAgent=none -o UserKnownHostsFile=${file('known_hosts')}`;
  return {
    url: (name) => `ssh://${userInfo().username}@127.0.0.1:${port}${join(root, name)}`,
    gitConfig: `[core]\nsshCommand = ${client}\n`,
    close,
  };
}

/** Accepts connections and never answers. */
export async function startStalledServer(): Promise<GitServer & { connected: Promise<Socket> }> {
  let onConnection: (socket: Socket) => void;
  const connected = new Promise<Socket>((resolve) => {
    onConnection = resolve;
  });
  const { port, close } = await listen((socket) => void onConnection(socket.resume()));
  return { url: (name) => `http://127.0.0.1:${port}/${name}`, gitConfig: '', connected, close };
}
