import { GitFailure } from '../../git/runner';
import type { Version } from '../../git/staging/index-file';
import type { Scratch } from '../../git/staging/scratch';
import { ignoredAmong } from '../../git/staging/select-files';
import { treeChanges } from '../../git/tree-changes';
import { type ChangeQuery, type Changes, type EvidenceContext, fileChanges } from '../evidence/changes';
import type { FileChange } from '../plan';
import type { ToolContext } from '../tool';

const MAX_LISTED_WITHOUT_PATCH = 10_000;

const noChanges = ({ title, lost }: Pick<ChangeQuery, 'title' | 'lost'>): Changes => ({
  section: { kind: 'files', title, lost, total: 0, files: [] },
  warnings: [],
});

export type VersionOf = (path: string) => Version | undefined;

interface Query {
  title: string;
  lost?: boolean;
  paths: string[];
  from: VersionOf;
  to: VersionOf;
}

/** In a partial clone some content is still on the remote, which a plan may not ask. The files are then only named. */
export async function treeDiff(context: EvidenceContext, query: ChangeQuery): Promise<Changes> {
  const { repo } = context;
  try {
    return await fileChanges(context, query);
  } catch (error) {
    if (!repo.isPartial || !(error instanceof GitFailure)) throw error;
    const changes = await treeChanges(repo, query.from, query.to ?? repo.emptyTree);
    const named = changes.map(({ path, status }) => ({ path, status: statusBetween(status !== 'A', status !== 'D') }));
    const message = 'This partial clone lacks some of the content, so it was neither shown nor scanned for secrets.';
    return {
      section: listAlso(noChanges(query), named),
      warnings: [{ level: 'danger', code: 'scan-incomplete', message }],
    };
  }
}

/** The diff between any two versions of each path. Their blobs must be in `scratch` or below it. */
export async function versionDiff({ limits }: ToolContext, scratch: Scratch, query: Query): Promise<Changes> {
  const { title, lost, paths } = query;
  if (!paths.length) return noChanges(query);
  const display = scratch.layer();
  const [from, to] = [await display.listAsTree(paths, query.from), await display.listAsTree(paths, query.to)];
  return treeDiff({ repo: display.repo, limits }, { title, lost, from, to });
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
