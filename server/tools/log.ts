import { z } from 'zod';
import { readHead } from '../git/refs';
import { commandLine } from './command-line';
import {
  COMMIT_FORMAT,
  commitSchema,
  pathFilter,
  ResultBudget,
  readDraft,
  requireRange,
  toCommit,
  truncatedField,
} from './reading';
import { defineTool } from './tool';

const DEFAULT_LIMIT = 100;
/** Git reads its count as a 32-bit integer. */
const MAX_COUNT = 2 ** 31 - 1;

export const gitLog = defineTool({
  description: 'List commits, newest first. If `truncated`, raise `limit`, or go on from the last hash with `ref`.',
  actionClass: 'vcs.read',
  params: z.strictObject({
    limit: z.number().int().positive().optional().describe(`Most commits to list; default ${DEFAULT_LIMIT}`),
    path: z.string().optional().describe('Only commits that change this file, folder or glob'),
    ref: z.string().optional().describe('Branch, tag, commit or range (a..b); default HEAD'),
  }),
  result: z.object({ commits: z.array(commitSchema), ...truncatedField }),
  errors: {},
  async plan({ limit, path, ref }, { repo, limits }) {
    const { args, pathspecMagic } = pathFilter(repo, path);
    const range = ref === undefined || ref === 'HEAD' ? (await readHead(repo)).commit : await requireRange(repo, ref);
    const wanted = limit ?? DEFAULT_LIMIT;
    const summary = `Read the history of ${ref ?? 'HEAD'}${path ? ` for ${path}` : ''}`;
    const command = commandLine('log', `--max-count=${wanted}`, ref ?? 'HEAD', ...(path ? ['--', path] : []));
    return readDraft(summary, command, async () => {
      if (!range) return { commits: [] };
      // One more than the default shows whether it hid any.
      const count = Math.min(limit ?? DEFAULT_LIMIT + 1, MAX_COUNT);
      const { stdout, truncated } = await repo.git(
        ['log', `--max-count=${count}`, `--format=${COMMIT_FORMAT}`, '--no-mailmap', range, ...args],
        { pathspecMagic, maxBytes: limits.maxResultBytes, truncate: true },
      );
      const lines = stdout.split('\n').slice(0, -1);
      const budget = new ResultBudget(limits.maxResultBytes, truncated || lines.length > wanted);
      return { commits: budget.list(lines.slice(0, wanted).map((line) => toCommit(line.split('\0')))), ...budget.mark };
    });
  },
});
