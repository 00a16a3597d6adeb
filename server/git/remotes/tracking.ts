import { setImmediate as nextTurn } from 'node:timers/promises';
import { ToolError } from '../../errors';
import { listFolder } from '../files';
import { checkRefPath } from '../guard/layout';
import { BRANCHES, isValidRefName, REMOTES } from '../ref-names';
import { readSymbolicRef } from '../refs';
import type { Repository } from '../repository';

const REFS_PER_TURN = 500;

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

async function refuseSymbolic(repo: Repository, prefix: string, ref: string): Promise<void> {
  const target = await readSymbolicRef(repo, ref);
  if (target && !(ref === `${prefix}HEAD` && target.startsWith(prefix))) {
    throw new ToolError('git-error', `${ref} is a symbolic ref, so updating it would move ${target}. Remove it.`);
  }
}

/** Git writes through symbolic refs and links, so a tracking ref could be made to move a local branch. */
export async function checkTrackingRef(repo: Repository, prefix: string, ref: string): Promise<void> {
  checkRefPath(repo, ref);
  await refuseSymbolic(repo, prefix, ref);
}

/** `checkTrackingRef` for all that a fetch may write. */
export async function checkTrackingRefs(repo: Repository, prefix: string): Promise<void> {
  checkRefPath(repo, prefix.slice(0, -1));
  let seen = 0;
  for (const area of ['', 'logs/']) {
    const folders = [prefix];
    for (const folder of folders) {
      for (const entry of listFolder(`${repo.commonDir}/${area}${folder}`)) {
        const ref = folder + entry.name;
        if (entry.isDirectory()) folders.push(`${ref}/`);
        else if (entry.isSymbolicLink()) checkRefPath(repo, ref);
        else if (!area) await refuseSymbolic(repo, prefix, ref);
        if (++seen % REFS_PER_TURN === 0) await nextTurn();
      }
    }
  }
}
