import { isUtf8 } from 'node:buffer';
import { StringDecoder } from 'node:string_decoder';
import { z } from 'zod';
import { ToolError } from '../errors';
import { resolveRevision } from '../git/revisions';
import { commandLine } from './command-line';
import {
  COMMIT_FORMAT,
  commitSchema,
  PATCH_FLAGS,
  ResultBudget,
  readDraft,
  requirePath,
  toCommit,
  truncatedField,
} from './reading';
import { defineTool, type ToolContext } from './tool';

const result = z.object({
  commit: commitSchema.extend({ body: z.string(), parents: z.array(z.string()) }).optional(),
  diff: z.string().optional().describe('Against the first parent'),
  content: z.string().optional(),
  encoding: z.literal('base64').optional().describe('Set when the file is not UTF-8 text'),
  size: z.number().optional(),
  ...truncatedField,
});

type Result = z.output<typeof result>;

async function showCommit({ repo, limits }: ToolContext, id: string): Promise<Result> {
  const format = `--format=${COMMIT_FORMAT}%x00%P%x00%b%x00`;
  const { stdout, truncated } = await repo.git(
    ['show', format, ...PATCH_FLAGS, '--root', '--diff-merges=first-parent', '--no-mailmap', id, '--'],
    { maxBytes: limits.maxResultBytes, truncate: true },
  );
  const fields = stdout.split('\0');
  const [parents = '', body = '', ...patch] = fields.slice(4);
  const { message, ...rest } = { ...toCommit(fields), parents: parents ? parents.split(' ') : [] };
  const budget = new ResultBudget(limits.maxResultBytes, truncated);
  budget.list([rest]);
  const commit = { ...rest, message: budget.text(message), body: budget.text(body.trimEnd()) };
  return { commit, diff: budget.text(patch.join('\0').replace(/^\n+/, '')), ...budget.mark };
}

async function showFile({ repo, limits }: ToolContext, id: string, size: number): Promise<Result> {
  const { bytes, truncated } = await repo.git(['cat-file', 'blob', id], {
    maxBytes: limits.maxResultBytes,
    truncate: true,
  });
  // The decoder holds back a character that the cut went through.
  const text = new StringDecoder().write(bytes);
  const isText = !bytes.includes(0) && isUtf8(truncated ? bytes.subarray(0, Buffer.byteLength(text)) : bytes);
  const budget = new ResultBudget(limits.maxResultBytes, truncated);
  if (isText) return { content: budget.text(text), size, ...budget.mark };
  return { content: budget.text(bytes.toString('base64')), encoding: 'base64', size, ...budget.mark };
}

export const gitShow = defineTool({
  description: "Show a commit and its diff, or with `path` that file's content as of the commit.",
  actionClass: 'vcs.read',
  params: z.strictObject({
    ref: z.string().min(1).describe('Branch, tag or commit'),
    path: z.string().optional().describe('A file to read instead'),
  }),
  result,
  errors: { 'ref-not-found': 'No branch, tag or commit has that name.' },
  async plan({ ref, path }, context) {
    const revision = await resolveRevision(context.repo, ref);
    if (!revision) {
      const hint = ref.includes(':') ? 'Name the file in `path`.' : 'git_log and git_branch_list show what there is.';
      throw new ToolError('ref-not-found', `${ref} is not a branch, tag or commit. ${hint}`);
    }
    if (path === undefined) {
      return readDraft(`Read commit ${ref}`, commandLine('show', ref), () => showCommit(context, revision.commit));
    }
    const [file] = await context.repo.lookUp([`${revision.commit}:${requirePath(context.repo, path)}`]);
    if (file?.type !== 'blob') {
      const absent = context.repo.isPartial
        ? `is not a file in ${ref}, or this partial clone has not fetched it`
        : `is not a file in ${ref}`;
      throw new ToolError('git-error', `${path} ${file ? `is a folder in ${ref}. Name a file in it` : absent}.`);
    }
    return readDraft(`Read ${path} at ${ref}`, commandLine('show', `${ref}:${path}`), () =>
      showFile(context, file.id, file.size),
    );
  },
});
