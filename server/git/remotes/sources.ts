import { Disk } from '../disk';
import { ONLINE } from '../environment';
import { absoluteFrom, lstat, readWhole } from '../files';
import { readObjects } from '../objects';
import { pacedFilter } from '../pace';
import { diskPath, parentsOf } from '../paths';
import { readHead } from '../refs';
import type { Repository } from '../repository';
import { type ScratchContext, withSettings } from '../staging/scratch';
import { chooseRemote, fetchEndpoint, promisorsOf, upstreamRemote } from './configured';
import type { Confines, Endpoint } from './endpoint';
import { serviceCommand } from './folder';
import { type LfsServer, lfsSettings, separateLfsServer } from './lfs';
import { pinnedTo } from './transfer';

type Context = Confines & ScratchContext;

/** Git LFS takes nothing larger for a pointer. */
const MAX_POINTER_BYTES = 1024;
const POINTER = /^\s*version https?:\/\/\S+\r?\n(?:.*\r?\n)*?oid sha256:([0-9a-f]{64})\r?\nsize [1-9]/;

/** Where git may get content that a partial clone or the LFS store lacks. Without these it asks nobody. */
export interface Sources {
  promisors: (Endpoint & { name: string; written: string })[];
  lfs?: LfsServer & { isSeparate: boolean };
}

/** A file that is about to be written, and its blob. */
export interface Incoming {
  path: string;
  id: string;
}

export const promisorSources = (context: Context): Sources['promisors'] =>
  promisorsOf(context.repo.config).map((name) => ({
    ...fetchEndpoint(context, chooseRemote(context.repo, name, null)),
    name,
  }));

function smudgesLfs({ config }: Repository): boolean {
  const filter = config.get('filter.lfs.process') ?? config.get('filter.lfs.smudge');
  return filter !== undefined && !filter.includes('--skip');
}

export async function lfsSource(context: Context, remote: string, lfsconfig?: Buffer): Promise<Sources['lfs']> {
  if (!smudgesLfs(context.repo)) return undefined;
  const server = await separateLfsServer(context, remote, 'download', lfsconfig);
  if (server) return { ...server, isSeparate: true };
  if (!context.repo.config.get(`remote.${remote}.url`)) return undefined;
  return { endpoint: fetchEndpoint(context, remote), untrusted: false, isSeparate: false };
}

/** As git-lfs chooses it. */
async function lfsRemote(repo: Repository): Promise<string> {
  const [only, ...more] = repo.config.subsections('remote');
  return upstreamRemote(repo, (await readHead(repo)).branch) ?? (only && !more.length ? only : 'origin');
}

/** Git LFS makes its folder when it first runs. Until then, only the attributes of these files can bring it in. */
async function mayUseLfs(repo: Repository, files: Incoming[]): Promise<boolean> {
  if (repo.config.get('lfs.storage') || lstat(`${repo.commonDir}/lfs`)) return true;
  if (files.some(({ path }) => path.endsWith('.gitattributes'))) return true;
  const folders = new Set(files.flatMap(({ path }) => parentsOf(path)));
  const disk = new Disk(repo);
  const namesLfs = (file: string) =>
    disk.stat(file)?.isFile() && readWhole(diskPath(repo, file))?.bytes.includes('filter=lfs');
  const attributes = ['.gitattributes', ...Array.from(folders, (folder) => `${folder}/.gitattributes`)];
  return (await pacedFilter(attributes, namesLfs)).length > 0;
}

function lacksLfsFile({ config, commonDir }: Repository, blob: Buffer): boolean {
  const oid = POINTER.exec(blob.toString('latin1'))?.[1];
  const store = absoluteFrom(commonDir, config.get('lfs.storage') ?? 'lfs');
  return oid !== undefined && !lstat(`${store}/objects/${oid.slice(0, 2)}/${oid.slice(2, 4)}/${oid}`);
}

/** The sources that writing these files needs. It starts no process unless the repository is partial or uses LFS. */
export async function sourcesFor(context: Context, files: Incoming[]): Promise<Sources> {
  const { repo } = context;
  const usesLfs = smudgesLfs(repo) && (await mayUseLfs(repo, files));
  if (!files.length || !(usesLfs || repo.isPartial)) return { promisors: [] };

  const input = `${files.map(({ id }) => id).join('\n')}\n`;
  // Older git gives up at the first object that it may not fetch.
  const { stdout } = await repo.git(['cat-file', '--batch-check', '--buffer'], {
    input,
    okExitCodes: repo.isPartial ? [128] : [],
  });
  const present = [...stdout.matchAll(/^(\w+) blob (\d+)$/gm)];
  const lacksBlobs = repo.isPartial && present.length < files.length;
  const promisors = lacksBlobs ? promisorSources(context) : [];
  if (!usesLfs) return { promisors };

  const settings = files.find(({ path }) => path === '.lfsconfig')?.id;
  const small = present.filter(([, id, size]) => Number(size) <= MAX_POINTER_BYTES || id === settings);
  let lacksLfs = lacksBlobs;
  let lfsconfig: Buffer | undefined;
  await readObjects(
    repo,
    small.map(([, id = '']) => id),
    (id, blob) => {
      if (id === settings) lfsconfig = blob;
      lacksLfs ||= lacksLfsFile(repo, blob);
    },
  );
  return { promisors, lfs: lacksLfs ? await lfsSource(context, await lfsRemote(repo), lfsconfig) : undefined };
}

/** The same repository, whose commands may download from exactly these places. */
export async function withSources({ repo, scratch }: ScratchContext, { promisors, lfs }: Sources): Promise<Repository> {
  if (!promisors.length && !lfs) return repo;
  const config = lfs ? lfsSettings(repo, lfs.endpoint, lfs.isSeparate) : {};
  for (const promisor of promisors) {
    Object.assign(config, pinnedTo(promisor, promisor.written));
    if (promisor.remote.transport !== 'file') continue;
    config[`remote.${promisor.name}.uploadpack`] = await serviceCommand(
      repo.git,
      'upload-pack',
      promisor.folder,
      scratch(),
    );
  }
  return withSettings(repo, { config, env: promisors.length ? { ...ONLINE, GIT_NO_LAZY_FETCH: '0' } : {} });
}
