import { ToolError } from '../../errors';
import { type Git, GitInterrupted, type GitOptions } from '../runner';
import type { Endpoint } from './endpoint';
import { transferFailure } from './failures';
import { serviceCommand } from './folder';
import { StderrReader, type TransferProgress } from './progress';

/** What talking to a remote needs from the call. */
export interface Link {
  git: Git;
  scratch<Value>(work: (folder: string) => Promise<Value>): Promise<Value>;
  signal?: AbortSignal;
  onProgress?(progress: TransferProgress): void;
  onOutput?(text: string): void;
}

export interface Transferred {
  exitCode: number;
  stdout: string;
  /** Git's and the remote's words, without progress, redacted. */
  said: string;
}

/** Stands for the endpoint in a command. No config has a rule for it, so git cannot rewrite the address again. */
export const ALIAS = 'countersign-remote:';

interface TransferOptions extends Pick<GitOptions, 'config' | 'env' | 'input' | 'okExitCodes'> {
  /** The URL by which git will know the endpoint. By default `ALIAS`. */
  knownAs?: string;
}

/** Runs a command that uses the network, with live progress. A failure gets the code that names its cause. */
export async function runOnNetwork(
  link: Link,
  { remote }: Endpoint,
  args: string[],
  { okExitCodes = [], ...options }: Omit<TransferOptions, 'knownAs'>,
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

/** Runs clone, fetch, ls-remote or push against exactly this endpoint. */
export function transfer(
  link: Link,
  endpoint: Endpoint,
  [verb = '', ...args]: string[],
  { knownAs = ALIAS, ...options }: TransferOptions = {},
): Promise<Transferred> {
  const config = { [`url.${endpoint.address}.insteadOf`]: knownAs, 'transfer.bundleURI': 'false', ...options.config };
  const run = (...flags: string[]) => runOnNetwork(link, endpoint, [verb, ...flags, ...args], { ...options, config });
  if (endpoint.remote.transport !== 'file') return run();
  const service = verb === 'push' ? 'receive-pack' : 'upload-pack';
  return link.scratch(async (scratch) =>
    run(`--${service}=${await serviceCommand(link.git, service, endpoint.folder, scratch)}`),
  );
}

/** For work after which a stop leaves nothing that the call stands for. */
export async function cancellable<Value>(work: Promise<Value>, outcome: string): Promise<Value> {
  try {
    return await work;
  } catch (error) {
    const wasStopped = error instanceof GitInterrupted && error.reason === 'stopped';
    throw wasStopped ? new ToolError('cancelled', `An operator stopped this call. ${outcome}`) : error;
  }
}
