import { z } from 'zod';
import { count } from '../count';
import { ToolError } from '../errors';
import { clearMergeState, commitsIn } from '../git/merge-state';
import { authorOf, createCommit, isCommitOf, type Person, signsCommits, withIdentity } from '../git/new-commit';
import { operationInProgress } from '../git/operation';
import { shortId } from '../git/ref-names';
import { readHead, readRef, updateRef } from '../git/refs';
import { Scratch } from '../git/staging/scratch';
import { hashOf } from '../json';
import { maskSpans } from '../redact';
import { loadSecretFinder } from './evidence/secrets';
import { secretWarnings } from './evidence/warnings';
import { defineTool, skippedHooksField } from './tool';
import { namedContent, stagedContent } from './writing/commit-content';
import { contentNotes } from './writing/content-notes';
import { pathSchema } from './writing/given-paths';
import { undoable } from './writing/undoable';
import { treeDiff } from './writing/version-diff';
import { commandOf, fileEffects, headName, notes, otherEffects, refEffects } from './writing/wording';

const AUTHOR = /^([^<>\p{Cc}]+)<([^<>\p{Cc}]*)>\s*$/u;
const MAX_SHOWN_CHARS = 200;

function parseAuthor(text: string): Person {
  const [, name = '', email = ''] = AUTHOR.exec(text) ?? [];
  if (!name.trim()) throw new ToolError('git-error', 'Give `author` as "Name <email>".');
  return { name: name.trim(), email: email.trim() };
}

/** As `git commit -m` leaves it: no space at the ends of lines, and no runs of empty ones. */
const tidied = (message: string) =>
  message
    .split('\n')
    .map((line) => line.trimEnd())
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .replace(/^\n+|\n+$/g, '');

const subjectOf = (message: string) => message.split('\n', 1).join().slice(0, MAX_SHOWN_CHARS);

export const gitCommit = defineTool({
  description:
    'Commit what is staged, or with `files` only those files as they are on disk. Concludes a merge once its conflicts are resolved and staged. Hooks do not run.',
  actionClass: 'vcs.write',
  hooks: ['pre-commit', 'prepare-commit-msg', 'commit-msg', 'post-commit'],
  params: z.strictObject({
    message: z
      .string()
      .refine((text) => text.trim() && !text.includes('\0'), 'must hold some text, and no NUL')
      .describe('The commit message'),
    files: z.array(pathSchema).optional().describe('Commit only these; other staged changes stay staged'),
    author: z.string().max(1000).optional().describe('"Name <email>"'),
    sign: z.boolean().optional().describe("Default: the server's git settings"),
  }),
  result: z.object({ hash: z.string(), newCommit: z.string().describe('The same as hash'), ...skippedHooksField }),
  errors: {
    'nothing-to-commit': 'Nothing is staged, or the files have no changes; use git_add first',
    'path-out-of-bounds': 'One of `files` is outside the working tree',
  },

  async plan(params, context) {
    const { repo } = context;
    const { files = [], sign = signsCommits(repo) } = params;
    const message = tidied(params.message);
    const [picked] = commitsIn(repo, 'CHERRY_PICK_HEAD');
    const author = params.author ? parseAuthor(params.author) : picked ? await authorOf(repo, picked) : undefined;
    const head = await readHead(repo);
    const scratch = new Scratch(context);
    const [{ tree, index, restaged }, [headTree]] = await Promise.all([
      files.length ? namedContent(context, scratch, head, files) : stagedContent(context, scratch),
      repo.lookUp([`${head.commit ?? repo.emptyTree}^{tree}`]),
    ]);
    const merged = commitsIn(repo, 'MERGE_HEAD');
    if (tree === headTree?.id && !merged.length) {
      const reason = files.length ? 'These files have no changes.' : 'Nothing is staged. Use git_add, or give `files`.';
      throw new ToolError('nothing-to-commit', reason);
    }
    const ref = head.ref ?? 'HEAD';
    const parents = [...(head.commit ? [head.commit] : []), ...merged];
    const operation = operationInProgress(repo);
    const concludes = (operation === 'merge' || operation === 'cherry-pick' || operation === 'revert') && operation;

    return undoable(context, {
      facts: { ref, parents, tree, sign, wording: hashOf({ message, author }) },
      footprint: { refs: [ref], index: restaged, mergeState: true },
      async describe() {
        const query = { title: 'Changes to commit', from: head.commit, to: tree };
        const { section, warnings } = await treeDiff({ ...context, repo: scratch.repo }, query);
        const secrets = (await loadSecretFinder())(message, '');
        const subject = subjectOf(maskSpans(message, secrets));
        return {
          summary: `Commit ${count(section.total, 'file')} to ${headName(head)}`,
          command: commandOf(
            'commit',
            '-m',
            subject,
            params.author && `--author=${params.author}`,
            sign && '-S',
            files.length > 0 && '--',
            files,
          ),
          effects: [
            ...refEffects(ref, head.commit, undefined),
            ...fileEffects('index', restaged.length),
            ...otherEffects(concludes && `Concludes the ${concludes}`),
          ],
          warnings: [
            ...warnings,
            ...secretWarnings([{ path: 'the commit message', secrets }], true),
            ...contentNotes(section.files),
            ...notes(
              'detached-head',
              !head.ref && !operation && 'HEAD is detached, so no branch will hold this commit.',
            ),
          ],
          branch: head.branch ?? undefined,
          oldCommit: head.commit ?? undefined,
          evidence: [section],
        };
      },
      async write() {
        await scratch.publish();
        const hash = await createCommit(withIdentity(repo, context.agentName), {
          tree,
          parents,
          message,
          author,
          sign,
        });
        await index?.install();
        await updateRef(repo, { ref, from: head.commit, to: hash, reason: `commit: ${subjectOf(message)}` });
        clearMergeState(repo);
        return { hash, newCommit: hash };
      },
    });
  },

  async inspect(facts, { repo }) {
    const hash = await readRef(repo, facts.ref);
    if (!hash || !(await isCommitOf(repo, hash, facts))) {
      return {
        found: `The commit is not on ${facts.ref}, which ${hash ? `is at ${shortId(hash)}` : 'does not exist'}.`,
      };
    }
    // Left there, it would make the next commit a merge too.
    if (commitsIn(repo, 'MERGE_HEAD').some((id) => facts.parents.includes(id))) clearMergeState(repo);
    return { found: `The commit was made, as ${shortId(hash)}.`, result: { hash, newCommit: hash } };
  },
});
