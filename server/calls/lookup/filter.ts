import { z } from 'zod';
import { actionClassSchema } from '../../tools/plan';
import { type CallRecord, columnText, decidersOf, fixedColumns, searchForm } from '../record';
import { STATUSES } from '../status';

const text = (description: string, tidy = (given: string) => given) =>
  z
    .string()
    .max(4096)
    .transform((given) => tidy(columnText(given)))
    .optional()
    .describe(description);

const time = (description: string, timeOfDay: string) =>
  z
    .union([z.iso.date(), z.iso.datetime({ offset: true })], {
      error: 'Use a date such as 2030-01-31, or a time with its zone such as 2030-01-31T09:00:00Z',
    })
    .transform((given) => new Date(given.includes('T') ? given : `${given}T${timeOfDay}Z`).toISOString())
    .optional()
    .describe(description);

export const callFilterSchema = z.object({
  status: z.enum(STATUSES).optional().describe('Only calls with this status'),
  tool: text('Only this tool, such as git_push'),
  actionClass: actionClassSchema.optional().describe('Only this class of action'),
  agent: text("Only this agent's calls"),
  repo: text("The repository's top level", (path) => path.replace(/(?<=[^/])\/$/, '')),
  branch: text('The branch that was created, moved, switched to or pushed to'),
  remote: text('The remote, as host/path'),
  decidedBy: text("A person's email, or rule:ID", (by) => (by.includes('@') ? by.toLowerCase() : by)),
  q: text('Text in the parameters or the intent, in any case'),
  from: time('Submitted at or after this time; a date means its start in UTC', '00:00:00.000'),
  to: time('Submitted at or before this time; a date means its end in UTC', '23:59:59.999'),
});
export type CallFilter = z.infer<typeof callFilterSchema>;

export const isWithin = (at: string, { from, to }: CallFilter): boolean => !(from && at < from) && !(to && at > to);

const admits = (wanted: string | undefined, actual: string | null | undefined) => !wanted || wanted === actual;

/** What a filter means. The indexes only find the calls that are worth asking about. */
export const matches = (record: CallRecord, filter: CallFilter): boolean =>
  admits(filter.status, record.status) &&
  admits(filter.tool, record.tool) &&
  admits(filter.actionClass, record.actionClass) &&
  admits(filter.agent, record.agent) &&
  admits(filter.repo, record.repo) &&
  admits(filter.branch, record.plan?.branch) &&
  admits(filter.remote, record.plan?.remote) &&
  isWithin(record.createdAt, filter) &&
  (!filter.decidedBy || decidersOf(record).includes(filter.decidedBy)) &&
  (!filter.q || fixedColumns(record).searchText.includes(searchForm(filter.q)));
