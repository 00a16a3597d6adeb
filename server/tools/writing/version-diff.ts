import type { Version } from '../../git/staging/index-file';
import type { Scratch } from '../../git/staging/scratch';
import { ignoredAmong } from '../../git/staging/select-files';
import { type Changes, fileChanges } from '../evidence/changes';
import type { FileChange } from '../plan';
import type { ToolContext } from '../tool';

const MAX_LISTED_WITHOUT_PATCH = 10_000;

export type VersionOf = (path: string) => Version | undefined;

interface Query {
  title: string;
  lost?: boolean;
  paths: string[];
  from: VersionOf;
  to: VersionOf;
}

/** The diff between any two versions of each path. Their blobs must be in `scratch` or below it. */
export function versionDiff({ limits }: ToolContext, scratch: Scratch, query: Query): Promise<Changes> {
  const { title, lost, paths } = query;
  if (!paths.length)
    return Promise.resolve({ section: { kind: 'files', title, lost, total: 0, files: [] }, warnings: [] });
  const display = scratch.layer();
  const [from, to] = [display.listAsTree(paths, query.from), display.listAsTree(paths, query.to)];
  return fileChanges({ repo: display.repo, limits }, { title, lost, from, to });
}

export const statusBetween = (from: unknown, to: unknown): FileChange['status'] =>
  from ? (to ? 'modified' : 'deleted') : 'added';

export function listAlso({ section }: Pick<Changes, 'section'>, files: FileChange[]): Changes['section'] {
  const listed = [...section.files, ...files.slice(0, MAX_LISTED_WITHOUT_PATCH)];
  return { ...section, total: section.total + files.length, files: listed };
}

/** For content from disk. An ignored file is only named: it is where people keep secrets that no scan would know. */
export async function diskDiff(context: ToolContext, scratch: Scratch, query: Query): Promise<Changes['section']> {
  const ignored = await ignoredAmong(context.repo, query.paths);
  const changes = await versionDiff(context, scratch, {
    ...query,
    paths: query.paths.filter((path) => !ignored.has(path)),
  });
  const named = [...ignored].map((path) => ({ path, status: statusBetween(query.from(path), query.to(path)) }));
  return listAlso(changes, named);
}
