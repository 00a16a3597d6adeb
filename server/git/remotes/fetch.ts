import type { Repository } from '../repository';
import type { Endpoint } from './endpoint';
import { transferFailure } from './failures';
import { checkTrackingRefs, FETCH_FLAGS, trackingPrefix } from './tracking';
import { type Link, transfer } from './transfer';

export interface Fetch {
  remote: string;
  endpoint: Endpoint & { written: string };
  refspecs: string[];
  prune: boolean;
}

/** Fetches by the remote's name, so that a partial clone keeps its filter. Tags that are new come along. */
export async function fetchRefs(repo: Repository, link: Link, { remote, endpoint, refspecs, prune }: Fetch) {
  await checkTrackingRefs(repo, trackingPrefix(remote));
  const args = ['fetch', ...FETCH_FLAGS, prune ? '--prune' : '--no-prune', '--', remote, ...refspecs];
  const options = { knownAs: endpoint.written, env: { GIT_REFLOG_ACTION: `fetch ${remote}` }, okExitCodes: [1] };
  const { exitCode, said } = await transfer(link, endpoint, () => args, options);
  // Under `tagOpt = --tags`, git fails over a local tag that differs from the remote's. Keeping it is what is wanted.
  const faults = said.match(/^(?: ! |error:|fatal:).*/gm) ?? [];
  const keptTags = faults.length > 0 && faults.every((line) => line.endsWith('(would clobber existing tag)'));
  if (exitCode !== 0 && !keptTags) throw transferFailure(endpoint.remote, said);
}
