import { randomUUID } from 'node:crypto';
import { ToolError } from '../../errors';
import { type Git, GitInterrupted, type GitOptions } from '../runner';
import type { Endpoint } from './endpoint';
import { transferFailure } from './failures';
import { serviceCommand } from './folder';
import { type Progress, StderrReader } from './progress';

/** What talking to a remote needs from the call. */
export interface Link {
  git: Git;
  scratch(): string;
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
  onOutput?(text: string): void;
}

export interface Transferred {
  exitCode: number;
  stdout: string;
  /** Git's and the remote's words, without progress, redacted. */
  said: string;
}

/** Random, since a repository's config may hold a remote of any name that can be guessed. */
export const passingRemoteName = (): string => `countersign-${randomUUID()}`;

export interface TransferOptions extends Pick<GitOptions, 'config' | 'env' | 'input' | 'okExitCodes'> {
  /** The URL that the command names or finds in the config, if it does not use the remote that it is offered. */
  knownAs?: string;
  /** The refspec by which a push updates tracking refs. */
  tracking?: string;
}

/** Makes a command line, given a remote that exists for this command alone and has no settings but its URL. */
export type CommandFor = (remote: string) => string[];

/** Runs a command that uses the network, with live progress. A failure gets the code that names its cause. */
export async function runOnNetwork(
  link: Link,
  { remote }: Endpoint,
  args: string[],
  { okExitCodes = [], ...options }: Omit<TransferOptions, 'knownAs' | 'tracking'>,
): Promise<Transferred> {
  if (link.signal?.aborted) throw new GitInterrupted('stopped', 'It was stopped.');
  const stderr = new StderrReader((progress) => link.onProgress?.(progress));
  const network = { host: remote.host, signal: link.signal, onStderr: (text: string) => stderr.write(text) };
  let said = '';
  const { exitCode, stdout } = await link.git(args, { ...options, network, okExitCodes: 'any' }).finally(() => {
    said = stderr.end();
    if (said) link.onOutput?.(`${said}\n`);
  });
  if (exitCode !== 0 && okExitCodes !== 'any' && !okExitCodes.includes(exitCode)) throw transferFailure(remote, said);
  return { exitCode, stdout, said };
}

/** Git rewrites a URL once, by the longest match, so with these settings no other rule can send `url` elsewhere. */
export const pinnedTo = ({ address }: Endpoint, url: string): Record<string, string> => ({
  [`url.${address}.insteadOf`]: url,
  'transfer.bundleURI': 'false',
});

/** Runs clone, fetch, ls-remote or push against exactly this endpoint. */
export async function transfer(
  link: Link,
  endpoint: Endpoint,
  command: CommandFor,
  { knownAs, tracking, ...options }: TransferOptions = {},
): Promise<Transferred> {
  const name = passingRemoteName();
  const [verb = '', ...args] = command(name);
  const alias = knownAs ?? `${name}:`;
  const config = {
    ...pinnedTo(endpoint, alias),
    ...(!knownAs && { [`remote.${name}.url`]: alias, [`remote.${name}.pushurl`]: alias }),
    ...(tracking && { [`remote.${name}.fetch`]: tracking }),
    ...options.config,
  };
  const run = (...flags: string[]) => runOnNetwork(link, endpoint, [verb, ...flags, ...args], { ...options, config });
  if (endpoint.remote.transport !== 'file') return run();
  const service = verb === 'push' ? 'receive-pack' : 'upload-pack';
  return run(`--${service}=${await serviceCommand(link.git, service, endpoint.folder, link.scratch())}`);
}

/** For work after which a stop leaves nothing that the call stands for. */
export async function cancellable<Value>(work: Promise<Value>, signal: AbortSignal, outcome: string): Promise<Value> {
  try {
    return await work;
  } catch (error) {
    const wasStopped = error instanceof GitInterrupted && error.reason === 'stopped';
    const why = typeof signal.reason === 'string' ? signal.reason : 'This call was stopped.';
    throw wasStopped ? new ToolError('cancelled', `${why} ${outcome}`) : error;
  }
}
