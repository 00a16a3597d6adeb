import type { AuditLog } from '../audit/log';
import type { Directory } from '../auth/directory';
import type { Limits } from '../limits';
import type { Logger } from '../logger';
import type { Policy } from '../rules/policy';
import type { Toolbox } from '../tools/toolbox';
import type { OpenCalls } from './open-calls';
import type { CallStore } from './store';

/** What every part of a call's life works with. */
export interface Gate {
  log: AuditLog;
  store: CallStore;
  open: OpenCalls;
  toolbox: Toolbox;
  policy: Policy;
  directory: Directory;
  limits: Limits;
  logger: Logger;
  /** This host's name. */
  node: string;
  /** Whether calls that were taken under that name are this host's: it may have been renamed since. */
  isOwn(node: string): boolean;
}
