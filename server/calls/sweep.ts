import type { Gate } from './gate';
import type { OpenCall } from './open-calls';
import type { Runner } from './runner';
import { isHeld } from './standing';
import { canMove } from './status';
import { EXPIRED, hasExpired, systemActor } from './steps';

/**
 * Does what no event prompts: expires calls, settles those that a crash left running, and starts approved ones that
 * were left by a restart, a pause or a database fault.
 */
export async function sweep(gate: Gate, runner: Runner): Promise<void> {
  const now = new Date();
  const calls = [...gate.open.all()];
  // A cut-short call takes its repository's lock before anything new does.
  for (const { id, status } of calls) if (status === 'running') runner.takeUp(id);
  for (const call of calls) {
    if (call.status === 'approved' && !(await isHeld(gate, call))) runner.takeUp(call.id);
  }
  const overdue = calls.filter((call) => call.status !== 'running' && hasExpired(call, now));
  await Promise.all(overdue.map((call) => expire(gate, call)));
}

function expire(gate: Gate, { id }: OpenCall) {
  return gate.store.change(id, (record, { now }) =>
    canMove(record.status, 'expired') && hasExpired(record, now)
      ? [{ actor: systemActor(gate.node), patch: EXPIRED }]
      : [],
  );
}
