import type { Sessions } from '../auth/sessions';
import type { Activity } from '../calls/activity';
import type { Gate } from '../calls/gate';
import type { Runner } from '../calls/runner';
import type { Submissions } from '../calls/submission';
import type { ThisHost } from '../hosts/this-host';
import type { Tally } from './tally';
import type { Settings } from '../settings';

/** All that a request can reach. It is put together once, in `server.ts`. */
export interface Services extends Gate {
  settings: Settings;
  /** The origin that links are made with. */
  publicUrl: string;
  host: ThisHost;
  tally: Tally;
  sessions: Sessions;
  activity: Activity;
  runner: Runner;
  submissions: Submissions;
}
