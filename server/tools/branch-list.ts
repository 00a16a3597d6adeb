import { z } from 'zod';
import { BRANCHES, REMOTES, shortName } from '../git/ref-names';
import { readHead } from '../git/refs';
import { commandLine } from './command-line';
import { ResultBudget, readDraft, truncatedField } from './reading';
import { defineTool } from './tool';

const FORMAT = '--format=%(refname) %(objectname) %(upstream) %(symref)';

export const gitBranchList = defineTool({
  description: 'List local branches, each with its commit and upstream.',
  actionClass: 'vcs.read',
  params: z.strictObject({
    remote: z.boolean().optional().describe('List remote-tracking branches instead, as of the last fetch'),
  }),
  result: z.object({
    branches: z.array(
      z.object({ name: z.string(), hash: z.string(), current: z.boolean(), upstream: z.string().nullable() }),
    ),
    ...truncatedField,
  }),
  errors: {},
  async plan({ remote }, { repo, limits }) {
    const summary = `List the ${remote ? 'remote-tracking' : 'local'} branches`;
    return readDraft(summary, commandLine('branch', remote ? '--remotes' : '--list'), async () => {
      const { stdout, truncated } = await repo.git(['for-each-ref', FORMAT, remote ? REMOTES : BRANCHES], {
        maxBytes: limits.maxResultBytes,
        truncate: true,
      });
      const head = await readHead(repo);
      const branches = stdout
        .split('\n')
        .slice(0, -1)
        .flatMap((line) => {
          const [ref = '', hash = '', upstream, pointsTo] = line.split(' ');
          // origin/HEAD is no branch.
          if (remote && pointsTo) return [];
          return {
            name: shortName(ref),
            hash,
            current: ref === head.ref,
            upstream: upstream ? shortName(upstream) : null,
          };
        });
      const budget = new ResultBudget(limits.maxResultBytes, truncated);
      return { branches: budget.list(branches), ...budget.mark };
    });
  },
});
