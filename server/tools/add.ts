import { z } from 'zod';
import { readHead } from '../git/refs';
import { savedScope } from '../git/snapshots';
import { IndexDraft } from '../git/staging/index-draft';
import { readIndex } from '../git/staging/read-index';
import { Scratch } from '../git/staging/scratch';
import { defineTool } from './tool';
import { contentNotes } from './writing/content-notes';
import { entriesPrint, indexMatches } from './writing/fingerprint';
import { filesToStage, pathSchema, pathsInRepository } from './writing/given-paths';
import { undoable } from './writing/undoable';
import { versionDiff } from './writing/version-diff';
import { commandOf, fileEffects, nameOrCount } from './writing/wording';

export const gitAdd = defineTool({
  description:
    'Stage files for git_commit, including deletions. All or nothing. Folders and globs skip ignored files. Editing a matched file before approval needs a new approval.',
  actionClass: 'vcs.write',
  params: z.strictObject({
    paths: z.array(pathSchema).min(1).describe('Files, folders or globs, relative to the top level; "." is everything'),
  }),
  result: z.object({ stagedPaths: z.array(z.string()).describe('The paths as given') }),
  errors: { 'path-not-found': 'A path matches no file in the working tree; nothing was staged' },

  async plan({ paths }, context) {
    const { repo } = context;
    const wanted = pathsInRepository(context, paths, 'path-not-found');
    const [{ branch }, index] = await Promise.all([readHead(repo), readIndex(context)]);
    const scratch = new Scratch(context);
    const draft = new IndexDraft(scratch, index);
    await draft.stage(await filesToStage(repo, wanted, { index: index.entries }, 'path-not-found'));
    const staged = draft.read();
    const changed = index.entries.differences(staged);

    return undoable(context, {
      facts: { branch, before: await entriesPrint(index.entries, changed), after: await entriesPrint(staged, changed) },
      footprint: { index: changed },
      async describe() {
        const { section, warnings } = await versionDiff(context, scratch, {
          title: 'Changes to stage',
          paths: changed,
          // A resolved conflict is shown against our side.
          from: (path) => index.entries.version(path) ?? index.entries.entries(path).find(({ stage }) => stage === 2),
          to: (path) => staged.version(path),
        });
        return {
          summary: changed.length ? `Stage ${nameOrCount(changed)}` : 'Stage nothing: these paths have no changes',
          command: commandOf('add', '--', paths),
          effects: fileEffects('index', changed.length),
          warnings: [...warnings, ...contentNotes(section.files)],
          branch: branch ?? undefined,
          evidence: [section],
        };
      },
      async write() {
        if (changed.length) {
          await scratch.publish();
          await draft.install();
        }
        return { stagedPaths: paths };
      },
    });
  },

  async inspect(facts, context, { paths }) {
    const isDone = await indexMatches(context, savedScope(context)?.index, facts.after);
    return isDone
      ? { found: 'The files are staged.', result: { stagedPaths: paths } }
      : { found: 'The files are not staged as planned.' };
  },
});
