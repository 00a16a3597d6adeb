import { stringify } from 'csv-stringify/sync';
import type { Decision } from '../call';
import { targetOf } from '../present';
import type { CallRecord } from '../record';

type Cell = string | null | undefined;

const standing = ({ decisions }: CallRecord, verdict: Decision['verdict']) =>
  decisions.filter((decision) => decision.verdict === verdict && !decision.void);

const listed = (decisions: Decision[], field: 'by' | 'via' | 'comment') =>
  decisions.flatMap((decision) => decision[field] ?? []).join(', ');

/** A spreadsheet would make a number of the branch `1.10` and a date of `3-1`. */
const asText = (cell: Cell) => (cell && /^\d[\d.,:/ -]*(e[+-]?\d+|%)?$/i.test(cell) ? `'${cell}` : cell);

const COLUMNS: Record<string, (record: CallRecord) => Cell> = {
  id: ({ id }) => id,
  createdAt: ({ createdAt }) => createdAt,
  agent: ({ agent }) => agent,
  tool: ({ tool }) => tool,
  actionClass: ({ actionClass }) => actionClass,
  status: ({ status }) => status,
  repo: ({ repo }) => repo,
  branch: (record) => targetOf(record).branch,
  remote: (record) => targetOf(record).remote,
  oldCommit: (record) => targetOf(record).oldCommit,
  newCommit: (record) => targetOf(record).newCommit,
  approvedBy: (record) => listed(standing(record, 'approve'), 'by'),
  deniedBy: (record) => listed(standing(record, 'deny'), 'by'),
  decidedVia: (record) => listed([...standing(record, 'approve'), ...standing(record, 'deny')], 'via'),
  ruleAuthor: ({ ruling }) => ruling?.rule?.author,
  comment: ({ decisions }) => listed(decisions, 'comment'),
  decidedAt: ({ decidedAt }) => decidedAt,
  finishedAt: ({ finishedAt }) => finishedAt,
  summary: ({ plan }) => plan?.summary,
  params: ({ params }) => JSON.stringify(params),
  intent: ({ intent }) => intent,
  errorCode: ({ error }) => error?.code,
  errorMessage: ({ error }) => error?.message,
  undoOf: ({ undoOf }) => undoOf,
  host: ({ node }) => node,
};

export const CSV_HEADER = [...Object.keys(COLUMNS), 'signature'].join();

/** Each row starts with the line break before it and ends in an empty cell, so the signature can follow any of them. */
export function csvRows(records: CallRecord[]): string {
  if (records.length === 0) return '';
  const rows = records.map((record) => [...Object.values(COLUMNS).map((cell) => asText(cell(record))), '']);
  // Where the list separator is a semicolon, a spreadsheet would start a cell, and perhaps a formula, after one.
  const options = { escape_formulas: true, quoted_match: /[;\t\r\n]/, record_delimiter: '\r\n', eof: false };
  return `\r\n${stringify(rows, options)}`;
}
