import type { JsonObject } from '../json';
import type { Plan } from './plan';

export function planWithSkippedHooks(plan: Plan, hooks: string[]): Plan {
  if (hooks.length === 0) return plan;
  const message = `The server runs no hooks, so these are skipped: ${hooks.join(', ')}.`;
  return { ...plan, warnings: [...plan.warnings, { level: 'note', code: 'hooks-skipped', message }] };
}

export function resultWithSkippedHooks(result: JsonObject, hooks: string[]): JsonObject {
  if (hooks.length === 0) return result;
  const message = typeof result.message === 'string' && `${result.message} Hooks not run: ${hooks.join(', ')}.`;
  return { ...result, ...(message && { message }), skippedHooks: hooks };
}
