import type { Sessions } from '../auth/sessions';
import type { SingleSignOn } from '../auth/sso';
import type { Activity } from '../calls/activity';
import type { Gate } from '../calls/gate';
import type { Runner } from '../calls/runner';
import type { Submissions } from '../calls/submission';
import type { ThisHost } from '../hosts/this-host';
import type { Settings } from '../settings';
import type { Tally } from './tally';

/** All that a request can reach. It is put together once, in `server.ts`. */
export interface Services extends Gate {
  settings: Settings;
  /** The origin that links are made with. */
  publicUrl: string;
  host: ThisHost;
  tally: Tally;
  sessions: Sessions;
  /** Undefined unless a provider is configured. */
  sso: SingleSignOn | undefined;
  activity: Activity;
  runner: Runner;
  submissions: Submissions;
}
