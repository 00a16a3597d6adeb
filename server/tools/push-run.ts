import { messageOf, ToolError } from '../errors';
import { shortId } from '../git/ref-names';
import { setUpstream } from '../git/remotes/configured';
import { uploadLfsObjects } from '../git/remotes/lfs';
import { checkTarget, type Push } from '../git/remotes/push-check';
import { PushCutOff, type Sent, send } from '../git/remotes/push-send';
import { isFastForward, type PushTarget } from '../git/remotes/push-target';
import { cancellable } from '../git/remotes/transfer';
import type { PushPlan } from './push-plan';
import { linkOf } from './remote-plan';
import { OutcomeUnknown, PlanOutdated, type RunControl, type ToolContext } from './tool';

/** Asks every target before anything goes to any. */
async function checkThenSend(push: Push, { targets, lfs }: PushPlan): Promise<Sent[]> {
  const checked: [PushTarget, string | null][] = [];
  for (const target of targets) {
    const found = await checkTarget(push, target);
    if (found) checked.push([target, found.tip]);
  }
  if (checked.length < targets.length) {
    throw new PlanOutdated('The remote lacks commits that it was thought to have, so more would go than was shown.');
  }
  const sent: Sent[] = [];
  for (const [target, tip] of checked) {
    const { url } = target.endpoint.remote;
    try {
      if (lfs && target.commits.size && tip !== push.commit) await uploadLfsObjects(push, target, lfs.server);
      const outcome = await send(push, target, tip);
      if (!outcome) throw new ToolError('rejected', `${push.branch} on ${url} moved during the push. Push again.`);
      sent.push(outcome);
    } catch (error) {
      if (!sent.length) throw error;
      throw new OutcomeUnknown(
        `It reached ${sent.length} of ${targets.length} URLs, but not ${url}. ${messageOf(error)}`,
      );
    }
  }
  return sent;
}

async function sendAll(push: Push, plan: PushPlan): Promise<Sent[]> {
  const [only, ...more] = plan.targets;
  // If the branch is where the plan has it, exactly the shown commits go, so one connection can both check and send.
  const isPlain = only && !more.length && !plan.lfs && isFastForward(only);
  const sent = isPlain && (await send(push, only, only.expected));
  return sent ? [sent] : checkThenSend(push, plan);
}

export async function runPush(plan: PushPlan, context: ToolContext, control: RunControl) {
  const { repo } = context;
  const { remote, branch, commit } = plan;
  const push = { repo, link: linkOf(context, control), branch, commit };
  const sent = await cancellable(sendAll(push, plan), control.signal, 'No commit was sent.').catch((error) => {
    throw error instanceof PushCutOff ? new OutcomeUnknown(error.message) : error;
  });
  const oldCommit = sent[0]?.from;
  const lines = sent.every(({ from }) => from === commit)
    ? [`${branch} on ${remote} was already up to date.`]
    : [`Pushed ${branch} to ${remote}: ${oldCommit ? `${shortId(oldCommit)}..` : 'new branch at '}${shortId(commit)}.`];
  if (plan.setsUpstream) {
    // The push has happened, whatever becomes of this.
    await setUpstream(repo, branch, remote).catch((error) => lines.push(`No upstream was set: ${messageOf(error)}`));
  }
  const message = [...lines, ...sent.map(({ remoteSaid }) => remoteSaid)].filter(Boolean).join('\n');
  return { pushed: true, remote, branch, message, ...(oldCommit && { oldCommit }), newCommit: commit };
}
