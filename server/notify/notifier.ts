import type { Stop } from '../repeat';

export function startNotifier(_services: object): Stop {
  return async () => {};
}
