import { z } from 'zod';
import { Refusal } from '../errors';
import type { Subject } from './decide';
import { literalGlob } from './globs';
import type { Definition } from './rule';

export const grantTermsSchema = z.object({
  scope: z
    .enum(['branch-writes', 'repo-writes', 'same-tool'])
    .describe(
      "Local writes on the call's branch; local writes in its repository; or its tool on its branch and remote",
    ),
  minutes: z
    .number()
    .positive()
    .max(8 * 60, 'A grant lasts at most 8 hours')
    .default(60),
});
export type GrantTerms = z.infer<typeof grantTermsSchema>;

/** The grant that an operator may make from a call: always for that agent and repository. */
export function grantFrom(call: Subject, { scope, minutes }: GrantTerms, now: Date): Definition {
  const { branch, remote, pushesDefaultBranch } = call.plan;
  const grant = {
    effect: 'allow',
    agent: call.agent,
    repo: literalGlob(call.repo),
    expiresAt: new Date(now.getTime() + minutes * 60_000).toISOString(),
  } as const;
  if (scope === 'repo-writes') return { ...grant, actionClass: 'vcs.write' };
  if (scope === 'branch-writes') {
    if (!branch) throw new Refusal('invalid-params', 'This call is on no branch. Choose another scope.');
    return { ...grant, actionClass: 'vcs.write', branch: literalGlob(branch) };
  }
  if (pushesDefaultBranch) throw new Refusal('forbidden', 'A push to the default branch cannot be granted ahead.');
  return { ...grant, tool: call.tool, branch: branch && literalGlob(branch), remote: remote && literalGlob(remote) };
}
