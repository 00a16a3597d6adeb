import type { Stop } from '../repeat';

export function watchRepositories(_gate: object, _runner: object): Stop {
  return async () => {};
}
