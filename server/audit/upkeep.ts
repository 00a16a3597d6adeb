import type { Stop } from '../repeat';

export function startAuditUpkeep(_services: object): Stop {
  return async () => {};
}
