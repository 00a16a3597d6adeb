import { z } from 'zod';
import { count } from '../count';
import { ToolError } from '../errors';
import { listPaths } from '../git/paths';
import { readHead } from '../git/refs';
import { withSources } from '../git/remotes/sources';
import { resolveRevision } from '../git/revisions';
import { savedScope } from '../git/snapshots';
import { IndexDraft, refreshIndex } from '../git/staging/index-draft';
import { applyOverwrite, filesMatch, overwriteWith } from '../git/staging/overwrite';
import { readIndex } from '../git/staging/read-index';
import { Scratch } from '../git/staging/scratch';
import { selectFiles } from '../git/staging/select-files';
import { sourcesForEntries } from './downloads';
import { defineTool, type ToolContext } from './tool';
import { entriesPrint, fingerprint, indexMatches } from './writing/fingerprint';
import { pathSchema, pathsInRepository } from './writing/given-paths';
import { findLostWork } from './writing/lost-work';
import { undoable } from './writing/undoable';
import { diskDiff, versionDiff } from './writing/version-diff';
import { commandOf, fileEffects, nameOrCount } from './writing/wording';

const paramsSchema = z.strictObject({
  paths: z.array(pathSchema).min(1).describe('Tracked files, folders or globs'),
  staged: z.boolean().optional().describe('Restore the index instead, and leave the files alone'),
  source: z.string().optional().describe('A commit to restore from. Default: the index, or HEAD with `staged`'),
});
type Params = z.infer<typeof paramsSchema>;

const sourceName = ({ source, staged }: Params) => source ?? (staged ? 'HEAD' : 'the index');

const success = (params: Params, total: number) => ({
  paths: params.paths,
  message: `Restored ${count(total, 'file')} in the ${params.staged ? 'index' : 'working tree'} from ${sourceName(params)}.`,
});

/** A temporary index that holds what is restored from, and the files that the paths stand for. */
async function findSource(context: ToolContext, params: Params) {
  const { repo } = context;
  const paths = pathsInRepository(context, params.paths, 'path-not-found');
  const [head, index] = await Promise.all([readHead(repo), readIndex(context)]);
  const named = params.source ? await resolveRevision(repo, params.source) : undefined;
  if (params.source && !named) throw new ToolError('git-error', `${params.source} names no commit.`);
  const id = named?.commit ?? (params.staged ? (head.commit ?? repo.emptyTree) : undefined);
  const scratch = new Scratch(context);
  const source = new IndexDraft(scratch, index);
  const [committed] = await Promise.all([IndexDraft.ofTree(scratch, head.commit), id && source.resetTo(id)]);
  const entries = source.read();
  const { files, unmatched } = await selectFiles(repo, paths, {
    index: index.entries,
    commit: id ? { id, entries } : undefined,
  });
  if (unmatched.length) throw new ToolError('path-not-found', `No tracked file matches ${listPaths(unmatched)}.`);
  const conflicted = new Set(entries.conflicts());
  const conflicts = files.filter((file) => conflicted.has(file));
  if (conflicts.length) {
    throw new ToolError(
      'git-error',
      `In conflict: ${listPaths(conflicts)}. Give a \`source\`, such as HEAD or MERGE_HEAD.`,
    );
  }
  return { head, index, scratch, source, entries, committed: committed.read(), files, isFromIndex: !id };
}

type Source = Awaited<ReturnType<typeof findSource>>;

async function planIndex({ index, scratch, entries, files }: Source) {
  const draft = new IndexDraft(scratch, index);
  const differing = new Set(index.entries.differences(entries));
  await draft.set(files.filter((file) => differing.has(file)).map((file) => [file, entries.entries(file)]));
  await refreshIndex(draft.repo);
  const indexAfter = draft.read();
  return {
    changed: index.entries.differences(indexAfter),
    indexAfter,
    doomed: [],
    sources: undefined,
    apply: () => draft.install(),
  };
}

async function planFiles(context: ToolContext, { index, source, entries, files, isFromIndex }: Source) {
  await source.distrust(files);
  await refreshIndex(source.repo);
  const wanted = new Set(files);
  const overwrite = await overwriteWith(source, index.entries, { isWanted: (file) => wanted.has(file) });
  const sources = await sourcesForEntries(context, entries, overwrite.written);
  async function apply() {
    await overwrite.requireUnchanged();
    // Written from the real index, the files are noted there as unchanged.
    const repo = isFromIndex ? context.repo : source.repo;
    await applyOverwrite(await withSources({ ...context, repo }, sources), overwrite);
  }
  return { changed: overwrite.touched, indexAfter: index.entries, doomed: overwrite.doomed, sources, apply };
}

export const gitRestore = defineTool({
  description:
    'Discard unstaged edits to tracked files, or with `staged` unstage them and keep the edits. With `source`, take the files from that commit.',
  actionClass: 'vcs.write',
  destructive: true,
  params: paramsSchema,
  result: z.object({ paths: z.array(z.string()).describe('The paths as given'), message: z.string() }),
  errors: { 'path-not-found': 'A path matches no tracked file; nothing was restored' },

  async plan(params, context) {
    const { paths, staged = false } = params;
    const source = await findSource(context, params);
    const { index, scratch, committed, entries } = source;
    const { changed, indexAfter, doomed, sources, apply } = await (staged
      ? planIndex(source)
      : planFiles(context, source));
    const lost = await findLostWork(context, scratch, { committed, index, indexAfter, doomed, replacement: entries });
    const restored = staged ? indexAfter : entries;

    return undoable(context, {
      facts: {
        staged,
        branch: source.head.branch,
        total: changed.length,
        restored: await entriesPrint(restored, changed),
        lost: fingerprint(lost.versions),
      },
      sources,
      footprint: staged ? { index: changed } : { files: changed },
      async describe() {
        const to = (path: string) => restored.version(path);
        const [{ warnings, evidence }, section] = await Promise.all([
          lost.describe(),
          staged
            ? versionDiff(context, scratch, {
                title: 'Changes to the index',
                paths: changed,
                from: (path) => index.entries.version(path),
                to,
              }).then(({ section }) => section)
            : diskDiff(context, lost.scratch, {
                title: 'Changes to the files',
                paths: changed,
                from: (path) => lost.onDisk(path),
                to,
              }),
        ]);
        const what = changed.length ? nameOrCount(changed) : 'no files';
        return {
          summary:
            staged && !params.source
              ? `Unstage ${what}`
              : `Restore ${what}${staged ? ' in the index' : ''} from ${sourceName(params)}`,
          command: commandOf(
            'restore',
            staged && '--staged',
            params.source && `--source=${params.source}`,
            '--',
            paths,
          ),
          effects: fileEffects(staged ? 'index' : 'worktree', changed.length),
          warnings,
          branch: source.head.branch ?? undefined,
          // When all that changes is lost, the second diff would only be the first one backwards.
          evidence:
            !staged && evidence[0]?.total === changed.length && !params.source ? evidence : [...evidence, section],
        };
      },
      async write() {
        await apply();
        return success(params, changed.length);
      },
    });
  },

  async inspect({ staged, total, restored }, context, params) {
    const saved = savedScope(context);
    const source = params.source ? await resolveRevision(context.repo, params.source) : undefined;
    const isDone = staged
      ? await indexMatches(context, saved?.index, restored)
      : saved && (await filesMatch(context, saved.files, source?.commit));
    if (isDone) return { found: 'The files were restored.', result: success(params, total) };
    return { found: 'The files may be only partly restored: see git_status.' };
  },
});
