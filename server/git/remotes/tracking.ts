import { listFolder } from '../files';
import { paced } from '../pace';
import { BRANCHES, isValidRefName, REMOTES } from '../ref-names';
import { readSymbolicRef, refuseSymbolicRef } from '../refs';
import type { Repository } from '../repository';

export const trackingPrefix = (remote: string): string => `${REMOTES}${remote}/`;

/** Every fetch has these: configured refspecs, submodules and housekeeping play no part. */
export const FETCH_FLAGS = [
  '--progress',
  '--refmap=',
  '--no-prune-tags',
  '--no-recurse-submodules',
  '--no-auto-maintenance',
  '--no-write-commit-graph',
  '--no-write-fetch-head',
];

/** The remote's configured refspecs that write its own tracking refs; without any, all its branches. */
export function trackingRefspecs(repo: Repository, remote: string): string[] {
  const prefix = trackingPrefix(remote);
  const isPattern = (text: string) => isValidRefName(text.replace('*', 'x'));
  const configured = repo.config.getAll(`remote.${remote}.fetch`);
  const own = configured.filter((refspec) => {
    const [source = '', target = '', ...more] = refspec.replace(/^\+/, '').split(':');
    return !more.length && isPattern(source) && isPattern(target) && target.startsWith(prefix);
  });
  const excluded = configured.filter((refspec) => refspec.startsWith('^') && isPattern(refspec.slice(1)));
  return [...(own.length ? own : [`+${BRANCHES}*:${prefix}*`]), ...excluded];
}

/** Git writes through symbolic refs, so a tracking ref could be made to move a local branch. */
export async function checkTrackingRef(repo: Repository, prefix: string, ref: string): Promise<void> {
  const isUsualHead = ref === `${prefix}HEAD` && (await readSymbolicRef(repo, ref))?.startsWith(prefix);
  if (!isUsualHead) refuseSymbolicRef(repo, ref);
}

/** `checkTrackingRef` for all that a fetch may write. */
export async function checkTrackingRefs(repo: Repository, prefix: string, folder = prefix): Promise<void> {
  await paced(listFolder(`${repo.commonDir}/${folder}`), (entry) =>
    entry.isDirectory()
      ? checkTrackingRefs(repo, prefix, `${folder}${entry.name}/`)
      : checkTrackingRef(repo, prefix, folder + entry.name),
  );
}
