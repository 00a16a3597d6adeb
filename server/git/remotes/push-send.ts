import { ToolError } from '../../errors';
import { redact } from '../../redact';
import { BRANCHES } from '../ref-names';
import { GitInterrupted } from '../runner';
import { transferFailure } from './failures';
import { directTransfer, type Push } from './push-check';
import type { PushTarget } from './push-target';
import { ALIAS } from './transfer';

/** A remote that exists for one command, so that git updates the tracking ref and reads no `remote.*` settings. */
export const PUSH_REMOTE = 'countersign push';

const FLAGS = ['--porcelain', '--progress', '--no-verify', '--no-follow-tags', '--recurse-submodules=no'];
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
  const config = {
    [`remote.${PUSH_REMOTE}.url`]: ALIAS,
    [`remote.${PUSH_REMOTE}.fetch`]: `+${BRANCHES}*:${prefix}*`,
    'core.commitGraph': 'false',
    'push.useBitmaps': 'false',
    'push.useForceIfIncludes': 'false',
  };
  const args = ['push', ...FLAGS, `--force-with-lease=${ref}:${tip ?? ''}`, PUSH_REMOTE, `${commit}:${ref}`];
  if (link.signal?.aborted) throw new GitInterrupted('stopped', 'It was stopped.');
  const { stdout, said } = await directTransfer(link, endpoint, args, { config, okExitCodes: 'any' }).catch((error) => {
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
