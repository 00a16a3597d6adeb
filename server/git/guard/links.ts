import { LRUCache } from 'lru-cache';
import { ToolError } from '../../errors';
import { absoluteFrom, listFolder, lstat, readLine, realPath, stampFrom, stat } from '../files';
import { parentsOf } from '../paths';

// Git follows links in its folder. It appends to whatever a reflog leads to, and quotes in its errors the lines of a
// file that it cannot parse.

export interface GitFolders {
  gitDir: string;
  commonDir: string;
}

/** A real path that a git folder leads to, and how a message names it. */
export interface Reach {
  real: string;
  subject: string;
}

interface Listing {
  stamp: string;
  links: string[];
  folders: string[];
}

const MAX_OBJECT_STORES = 64;
/** File times move in steps, so a folder changed more recently than this may change again unnoticed. */
const SETTLED_MS = 2000;
const OF_ONE_WORKTREE = /^([A-Z_]+$|refs\/(bisect|worktree|rewritten)\/)/;

/** The folders that git uses, and how many levels below each are searched on every call. */
const IN_GIT_FOLDER = Object.entries({
  refs: 0,
  logs: 0,
  'logs/refs': 0,
  info: 0,
  'rebase-merge': 0,
  'rebase-apply': 0,
  sequencer: 0,
  lfs: 2,
});
const IN_OBJECT_STORE = Object.entries({ '.': 0, pack: 1, info: 1 });

const listings = new LRUCache<string, Listing>({
  maxSize: 100_000,
  sizeCalculation: ({ links, folders }) => 1 + links.length + folders.length,
});

function listingOf(folder: string): Listing | undefined {
  const stats = stat(folder);
  if (!stats) return undefined;
  const known = listings.get(folder);
  if (known?.stamp === stampFrom(stats)) return known;
  const listing: Listing = { stamp: stampFrom(stats), links: [], folders: [] };
  for (const entry of listFolder(folder)) {
    if (entry.isSymbolicLink()) listing.links.push(entry.name);
    else if (entry.isDirectory()) listing.folders.push(entry.name);
  }
  // Such a name is not UTF-8, so it would not lead back to its file.
  if ([...listing.links, ...listing.folders].some((name) => name.includes('\ufffd'))) {
    throw new ToolError('unsafe-repo', `${folder} holds a link or folder whose name cannot be checked. Rename it.`);
  }
  if (Date.now() - stats.ctimeMs > SETTLED_MS) listings.set(folder, listing);
  return listing;
}

function linksBelow(folder: string, depth = Number.POSITIVE_INFINITY): string[] {
  const { links = [], folders = [] } = listingOf(folder) ?? {};
  const deeper = depth > 0 ? folders.flatMap((name) => linksBelow(`${folder}/${name}`, depth - 1)) : [];
  return [...links.map((name) => `${folder}/${name}`), ...deeper];
}

export const reachOf = (link: string): Reach => ({ real: realPath(link), subject: `The target of the link ${link}` });

function* reachedBelow(folder: string, depth: number): Generator<Reach> {
  for (const link of linksBelow(folder, depth)) {
    yield reachOf(link);
    // The search would not see what lies behind it.
    if (depth > 0 && stat(link)?.isDirectory()) refuseLink(link);
  }
}

/** The repository's object folder and those that it borrows from. Each is given out before anything in it is read. */
function* objectStores(commonDir: string): Generator<string> {
  const stores = new Set([realPath(`${commonDir}/objects`)]);
  for (const store of stores) {
    yield store;
    for (const line of readLine(`${store}/info/alternates`)?.split('\n') ?? []) {
      if (/^"|[\0\ufffd]/.test(line) || stores.size > MAX_OBJECT_STORES) {
        throw new ToolError('unsafe-repo', `${store}/info/alternates cannot be checked. Use plain paths in it.`);
      }
      if (line && !line.startsWith('#')) stores.add(realPath(absoluteFrom(store, line)));
    }
  }
}

/** Where links and alternates lead from these folders. Nothing is read in a place until the caller has seen it. */
export function* placesReached({ gitDir, commonDir }: GitFolders): Generator<Reach> {
  for (const folder of new Set([gitDir, commonDir])) {
    // Hooks never run, and people do link them to a shared folder.
    for (const link of linksBelow(folder, 0)) if (link !== `${folder}/hooks`) yield reachOf(link);
    for (const [name, depth] of IN_GIT_FOLDER) yield* reachedBelow(`${folder}/${name}`, depth);
  }
  for (const store of objectStores(commonDir)) {
    yield { real: store, subject: 'An object folder that this repository borrows from (objects/info/alternates)' };
    for (const [name, depth] of IN_OBJECT_STORE) yield* reachedBelow(`${store}/${name}`, depth);
  }
}

export function refuseLink(link: string | undefined): void {
  if (link) throw new ToolError('unsafe-repo', `${link} is a link, and git is not let through one. Remove the link.`);
}

/** The folder that holds a ref's file and its reflog. */
export const homeOfRef = ({ gitDir, commonDir }: GitFolders, ref: string): string =>
  OF_ONE_WORKTREE.test(ref) ? gitDir : commonDir;

/** Refuses a link on the way to a ref or to its reflog. */
export function checkRefPath(folders: GitFolders, ref: string): void {
  const home = homeOfRef(folders, ref);
  const steps = [...parentsOf(ref).slice(1), ref].flatMap((step) => [`${home}/${step}`, `${home}/logs/${step}`]);
  refuseLink(steps.find((step) => lstat(step)?.isSymbolicLink()));
}

/** `checkRefPath` for a command that lists all refs, or in which a remote chooses their names. */
export function checkAllRefPaths({ gitDir, commonDir }: GitFolders): void {
  for (const folder of new Set([gitDir, commonDir])) {
    for (const name of ['refs', 'logs/refs']) refuseLink(linksBelow(`${folder}/${name}`)[0]);
  }
}

/** Git LFS hands out a stored file without checking its hash, also from beside an object folder that is borrowed. */
export function checkLfsStores({ commonDir }: GitFolders): void {
  refuseLink(linksBelow(`${commonDir}/lfs`)[0]);
  for (const borrowed of [...objectStores(commonDir)].slice(1)) {
    const store = `${borrowed}/../lfs`;
    refuseLink(lstat(store)?.isSymbolicLink() ? store : linksBelow(store)[0]);
  }
}
