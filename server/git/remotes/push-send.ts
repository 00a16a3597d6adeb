import { ToolError } from '../../errors';
import { redact } from '../../redact';
import { BRANCHES } from '../ref-names';
import { GitInterrupted } from '../runner';
import { transferFailure } from './failures';
import { directTransfer, type Push } from './push-check';
import type { PushTarget } from './push-target';

const FLAGS = ['--porcelain', '--progress', '--no-verify', '--no-follow-tags', '--recurse-submodules=no'];
/** What goes is decided from the objects themselves, not from an index of them that an agent can write. */
const CONFIG = { 'core.commitGraph': 'false', 'push.useBitmaps': 'false', 'push.useForceIfIncludes': 'false' };
const CUT_OFF = /unexpected disconnect|remote end hung up|RPC failed|closed by remote host|Broken pipe/;

/** The commit may or may not have arrived. */
export class PushCutOff extends Error {}

export interface Sent {
  /** The branch's tip before. */
  from: string | null;
  /** The lines that the remote's hooks printed. */
  remoteSaid: string;
}

/**
 * Moves the remote's branch to the commit if it is still at `tip`, and gives undefined if it is not. The caller has
 * checked that `tip` is an ancestor of the commit, so the lease forces nothing: it only makes the push conditional.
 */
export async function send(push: Push, target: PushTarget, tip: string | null): Promise<Sent | undefined> {
  const { link, branch, commit } = push;
  const { endpoint, prefix } = target;
  const ref = BRANCHES + branch;
  const command = (remote: string) => [
    'push',
    ...FLAGS,
    `--force-with-lease=${ref}:${tip ?? ''}`,
    remote,
    `${commit}:${ref}`,
  ];
  const options = { config: CONFIG, tracking: `+${BRANCHES}*:${prefix}*`, okExitCodes: 'any' as const };
  if (link.signal?.aborted) throw new GitInterrupted('stopped', 'It was stopped.');
  const { stdout, said } = await directTransfer(link, endpoint, command, options).catch((error) => {
    throw error instanceof GitInterrupted ? new PushCutOff(error.message) : error;
  });

  const [, flag, summary = ''] = /^([ *=!+])\t[^\t]+\t(.*)$/m.exec(stdout) ?? [];
  const remoteSaid = said.match(/^remote: .*$/gm)?.join('\n') ?? '';
  if (flag && flag !== '!') return { from: flag === '=' ? commit : tip, remoteSaid };
  if (summary === '[rejected] (stale info)') return undefined;
  if (summary.includes('rejected]')) {
    throw new ToolError(
      'rejected',
      `${endpoint.remote.url} refused ${branch}: ${redact(summary)}\n${remoteSaid}`.trim(),
    );
  }
  if ((flag || CUT_OFF.test(said)) && !/HTTP 4\d\d/.test(said)) throw new PushCutOff(`The connection broke.\n${said}`);
  throw transferFailure(endpoint.remote, said);
}
