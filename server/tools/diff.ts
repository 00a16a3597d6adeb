import { z } from 'zod';
import { ToolError } from '../errors';
import { checkNestedRefs } from '../git/guard/submodules';
import { readIndex } from '../git/staging/read-index';
import { commandLine } from './command-line';
import { PATCH_FLAGS, pathFilter, ResultBudget, readDraft, requireRange, truncatedField } from './reading';
import { defineTool } from './tool';

export const gitDiff = defineTool({
  description:
    'Show a unified diff: unstaged edits by default, staged ones with `staged`, or the working tree against `ref`. Untracked files are not shown. If `truncated`, narrow it with `path`.',
  actionClass: 'vcs.read',
  params: z.strictObject({
    ref: z.string().optional().describe('Branch, tag or commit to compare with, or a range: a..b, a...b'),
    path: z.string().optional().describe('Only this file, folder or glob'),
    staged: z.boolean().optional().describe('Compare the index with HEAD, or with ref'),
  }),
  result: z.object({ diff: z.string().describe('Empty if nothing differs'), ...truncatedField }),
  errors: {},
  async plan({ ref, path, staged }, context) {
    const { repo, limits } = context;
    const { args, pathspecMagic } = pathFilter(repo, path);
    const range = ref === undefined ? [] : [await requireRange(repo, ref)];
    if (staged && ref?.includes('..')) throw new ToolError('git-error', 'Give either `staged` or a range, not both.');
    const summary = `Read the ${staged ? 'staged ' : ''}diff${ref ? ` against ${ref}` : ''}${path ? ` of ${path}` : ''}`;
    const command = commandLine(
      'diff',
      ...(staged ? ['--staged'] : []),
      ...(ref ? [ref] : []),
      ...(path ? ['--', path] : []),
    );
    return readDraft(summary, command, async () => {
      const { stdout, truncated } = await repo.git(
        ['diff', ...PATCH_FLAGS, ...(staged ? ['--cached'] : []), ...range, ...args],
        {
          pathspecMagic,
          // Otherwise git diff rewrites the index, whatever GIT_OPTIONAL_LOCKS says.
          config: { 'diff.autoRefreshIndex': 'false' },
          maxBytes: limits.maxResultBytes,
          truncate: true,
        },
      );
      if (/^.?[ +]Subproject commit /m.test(stdout)) {
        for (const folder of (await readIndex(context)).entries.submodules()) checkNestedRefs(repo, folder);
      }
      const budget = new ResultBudget(limits.maxResultBytes, truncated);
      return { diff: budget.text(stdout), ...budget.mark };
    });
  },
});
