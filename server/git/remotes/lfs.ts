import { ToolError } from '../../errors';
import { GitConfig, parseEntry } from '../config';
import { listFolder, readWhole, realPath } from '../files';
import { checkLfsStores } from '../guard/links';
import { BRANCHES } from '../ref-names';
import type { Repository } from '../repository';
import { type Confines, type Endpoint, resolveEndpoint } from './endpoint';
import type { Push } from './push-check';
import type { PushTarget } from './push-target';
import { passingRemoteName, runOnNetwork } from './transfer';

/** Without a stored object there is nothing to upload, whatever the commits hold. */
export function hasLfsObjects({ config, commonDir }: Repository): boolean {
  return config.get('lfs.storage') !== undefined || listFolder(`${commonDir}/lfs/objects`).length > 0;
}

export interface LfsServer {
  endpoint: Endpoint;
  /** The repository's own `.lfsconfig` names it, so an agent may have chosen it. */
  untrusted: boolean;
}

/** The LFS server, if it is not simply the remote's. `lfsconfig` stands in for the file of that name on disk. */
export async function separateLfsServer(
  context: Confines & { repo: Repository },
  remote: string,
  direction: 'upload' | 'download',
  lfsconfig?: Buffer,
): Promise<LfsServer | undefined> {
  const { repo } = context;
  const keys = ['lfs.pushurl', 'lfs.url', `remote.${remote}.lfspushurl`, `remote.${remote}.lfsurl`].filter(
    (key) => direction === 'upload' || !key.endsWith('pushurl'),
  );
  const urlIn = (config: GitConfig) => keys.map((key) => config.get(key)).find(Boolean);
  const trusted = urlIn(repo.config);
  const input = trusted ? undefined : (lfsconfig ?? readWhole(realPath(`${repo.top}/.lfsconfig`))?.bytes);
  const listing = input && (await repo.git(['config', '--file', '-', '--no-includes', '--list', '-z'], { input }));
  const url = listing ? urlIn(new GitConfig(listing.stdout.split('\0').map(parseEntry))) : trusted;
  try {
    return url ? { endpoint: resolveEndpoint(url, repo.top, context), untrusted: !trusted } : undefined;
  } catch (error) {
    if (!(error instanceof ToolError && error.code === 'invalid-url')) throw error;
    throw new ToolError('git-error', `The LFS server cannot be used. ${error.message}`);
  }
}

/** As git-lfs derives it from a remote's URL. */
function lfsAddress({ address, remote }: Endpoint): string {
  if (!remote.transport.startsWith('http')) return address;
  return `${address.replace(/\/+$/, '').replace(/\.git$/, '')}.git/info/lfs`;
}

/** Names the server outright, so that no file can redirect git-lfs. It is a remote's own, or else `isSeparate`. */
export function lfsSettings(repo: Repository, endpoint: Endpoint, isSeparate: boolean): Record<string, string> {
  if (endpoint.folder) checkLfsStores(endpoint.folder);
  const url = isSeparate ? endpoint.address : lfsAddress(endpoint);
  // The store is relative, since git-lfs applies it to a folder that is its server as well.
  return { 'lfs.url': url, 'lfs.pushurl': url, 'lfs.storage': repo.config.get('lfs.storage') ?? 'lfs' };
}

/** Does what the pre-push hook of git-lfs would. */
export async function uploadLfsObjects(push: Push, target: PushTarget, server: LfsServer | undefined): Promise<void> {
  const { repo, link, branch, commit } = push;
  const { endpoint, assumed } = target;
  const name = passingRemoteName();
  const ref = BRANCHES + branch;
  link.onProgress?.({ phase: 'Uploading LFS objects' });
  await runOnNetwork(link, server?.endpoint ?? endpoint, ['lfs', 'pre-push', name, endpoint.remote.url], {
    input: `${ref} ${commit} ${ref} ${assumed.at(-1) ?? repo.zeroId}\n`,
    env: { GIT_LFS_FORCE_PROGRESS: '1' },
    config: {
      [`remote.${name}.url`]: endpoint.address,
      ...lfsSettings(repo, server?.endpoint ?? endpoint, server !== undefined),
      'lfs.allowIncompletePush': 'false',
    },
  });
}
