import type { Repository } from '../../git/repository';
import type { Limits } from '../../limits';
import type { EvidenceSection, FileChange, Warning } from '../plan';
import { FileList } from './file-list';
import { PatchReader } from './patch-reader';
import { loadSecretFinder } from './secrets';
import { secretWarnings } from './warnings';

export interface EvidenceContext {
  repo: Repository;
  limits: Limits;
}

/** `--text`, so that no attribute hides a file. The reader tells binary files by their content. */
export const PATCH_OPTIONS = ['-p', '--text', '--no-prefix', '--no-color', '-U3', '-M', '--submodule=short'];

/** An agent can write a commit-graph file that gives a commit another tree. */
export const OBJECTS_ONLY = { 'core.commitGraph': 'false' };

export interface ChangeQuery {
  title: string;
  lost?: boolean;
  /** Each side is a commit or tree id, `index` or `worktree`. Null is the empty tree. */
  from: string | null;
  to: string | null;
  /** Literal paths to look at. By default, all. */
  paths?: string[];
  /** For a temporary index or object folder. */
  env?: Record<string, string>;
}

export interface Changes {
  section: Extract<EvidenceSection, { kind: 'files' }>;
  /** Dangers, for a call that sends these changes on: secrets in what is added, or a scan that was cut short. */
  warnings: Warning[];
}

/** Keeps a command line far below every system's limit. Longer lists are matched here instead. */
const MAX_PATH_ARGUMENT_CHARS = 30_000;

function diffCommand(from: string, to: string): string[] {
  if (from === 'worktree' || (from === 'index' && to !== 'worktree')) return [...diffCommand(to, from), '-R'];
  if (from === 'index') return ['diff-files', '--ours'];
  if (to === 'worktree') return ['diff-index', from];
  return to === 'index' ? ['diff-index', '--cached', from] : ['diff-tree', '-r', from, to];
}

function isAmong(paths: Set<string>, path: string): boolean {
  const slash = path.lastIndexOf('/');
  return paths.has(path) || (slash < 0 ? paths.has('.') : isAmong(paths, path.slice(0, slash)));
}

/** The files that differ between two states, with their patches masked and cut to the limits. One git process. */
export async function fileChanges({ repo, limits }: EvidenceContext, query: ChangeQuery): Promise<Changes> {
  const { title, lost, paths, env } = query;
  const list = new FileList(limits);
  const wanted = paths && paths.join(' ').length > MAX_PATH_ARGUMENT_CHARS ? new Set(paths) : undefined;
  const isWanted = ({ path, oldPath = path }: FileChange) =>
    !wanted || isAmong(wanted, path) || isAmong(wanted, oldPath);
  const reader = new PatchReader({
    findSecrets: await loadSecretFinder(),
    keepBytes: () => list.keepBytes,
    onFile: (file) => isWanted(file) && list.add(file),
  });
  if (paths?.length !== 0) {
    const command = diffCommand(query.from ?? repo.emptyTree, query.to ?? repo.emptyTree);
    await repo.git([...command, ...PATCH_OPTIONS, '--', ...(wanted ? [] : (paths ?? []))], {
      env,
      config: OBJECTS_ONLY,
      onStdout: (chunk) => reader.write(chunk),
    });
    reader.end();
  }
  return {
    section: { kind: 'files', title, ...(lost && { lost }), total: list.total, files: list.files },
    warnings: secretWarnings(list.files, reader.fullyScanned),
  };
}
