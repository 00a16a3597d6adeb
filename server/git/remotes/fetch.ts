import type { Repository } from '../repository';
import type { Endpoint } from './endpoint';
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
  await transfer(link, endpoint, () => args, {
    knownAs: endpoint.written,
    env: { GIT_REFLOG_ACTION: `fetch ${remote}` },
  });
}
