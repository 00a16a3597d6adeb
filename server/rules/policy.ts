import type { AuditLog } from '../audit/log';
import { compileRules, type Subject } from './decide';
import { ALL_AGENTS } from './pauses';
import { listRules } from './rulebook';
import type { Ruling } from './ruling';

/** The rules and pause switches in force, as fresh as the log's last `catchUp`. */
export interface Policy {
  decide(subject: Subject): Promise<Ruling>;
  /** While this holds, the agent's approved calls wait. */
  isPaused(agent: string): Promise<boolean>;
}

export function openPolicy(log: AuditLog): Policy {
  const decider = log.cached(['rule.', 'user.', 'data.'], async () => compileRules(await listRules(log.queries)));
  const paused = log.cached(
    ['pause.', 'data.'],
    async () => new Set((await log.queries.pause.findMany()).map(({ agent }) => agent)),
  );
  return {
    decide: async (subject) => (await decider())(subject),
    async isPaused(agent) {
      const agents = await paused();
      return agents.has(ALL_AGENTS) || agents.has(agent);
    },
  };
}
