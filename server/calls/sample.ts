import { randomBytes } from 'node:crypto';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { saveAgent } from '../auth/agents';
import { actorOf, type Person } from '../auth/principal';
import type { Gate } from './gate';
import type { Submission, Submissions } from './submission';

export const SAMPLE_AGENT = 'sample-agent';
const BRANCH = 'feature/my-feature';

const AFTER: Record<string, Submission> = {
  git_clone: { tool: 'git_branch', params: { name: BRANCH }, intent: 'Start a branch for the new feature.' },
  git_branch: { tool: 'git_checkout', params: { ref: BRANCH }, intent: 'Switch to the new branch to work on it.' },
};

async function submitAsSample(gate: Gate, submissions: Submissions, submission: Submission) {
  const agent = await gate.directory.agent(SAMPLE_AGENT);
  if (!agent) throw new Error('The sample agent is missing');
  return submissions.submit(agent, submission);
}

/** "Try it": a sample agent asks to clone a small repository. Nobody holds its token. */
export async function startSample(gate: Gate, submissions: Submissions, person: Person, workspace: string) {
  const root = path.join(workspace, `countersign-sample-${randomBytes(2).toString('hex')}`);
  const origin = path.join(root, 'hello.git');
  await gate.toolbox.createSampleRepository(origin);
  await gate.log.write((transaction) =>
    saveAgent(transaction, actorOf(person), { name: SAMPLE_AGENT, root: workspace }),
  );
  const params = { url: pathToFileURL(origin).href, path: path.join(root, 'hello') };
  return submitAsSample(gate, submissions, {
    tool: 'git_clone',
    params,
    intent: 'Get a copy of the project to work on.',
  });
}

/** Makes the sample agent ask for its next step when one has succeeded. */
export function continueSamples(gate: Gate, submissions: Submissions): void {
  const submitNext = async (id: string) => {
    const { tool, repo } = await gate.store.get(id);
    const next = AFTER[tool];
    if (next && repo) await submitAsSample(gate, submissions, { ...next, repo });
  };
  gate.open.onStatus(({ id, agent, node, status }) => {
    if (agent !== SAMPLE_AGENT || node !== gate.node || status !== 'succeeded') return;
    submitNext(id).catch((err) => gate.logger.warn({ err, callId: id }, 'the sample agent stopped'));
  });
}
