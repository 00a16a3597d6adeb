import type { Repository } from '../../git/repository';
import { redact } from '../../redact';
import type { CommitSummary, EvidenceSection } from '../plan';

export const MAX_LISTED_COMMITS = 1000;
const MAX_FIELD_LENGTH = 500;

/** No NUL between the fields: a format that uses `%w` loses all that follows one. */
export const COMMIT_FORMAT = '%H%x01%aI%x01%an%x01%s';

/** Reads a line of `COMMIT_FORMAT`. */
export function parseCommit(line: string, mask = redact): CommitSummary {
  const [hash = '', date = '', author = '', ...subject] = line.split('\x01');
  const shown = (text: string) => mask(text).slice(0, MAX_FIELD_LENGTH);
  return { hash, date, author: shown(author), subject: shown(subject.join(' ')) };
}

export type CommitQuery = { title: string; lost?: boolean } & (
  | { ids: string[] }
  | {
      /** Commit ids, with `^` before those whose history is left out. */
      range: string[];
    }
);

/** Lists commits, newest first, in one git process; a second one counts a range that is too long to list. */
export async function commitList(
  { repo }: { repo: Repository },
  query: CommitQuery,
): Promise<Extract<EvidenceSection, { kind: 'commits' }>> {
  const revisions = 'ids' in query ? query.ids.slice(0, MAX_LISTED_COMMITS) : query.range;
  const input = `${revisions.join('\n')}\n`;
  const walk = 'ids' in query ? '--no-walk=unsorted' : `--max-count=${MAX_LISTED_COMMITS}`;
  const format = ['--no-commit-header', '--encoding=UTF-8', `--format=${COMMIT_FORMAT}`];
  const listed = revisions.length ? (await repo.git(['rev-list', walk, ...format, '--stdin'], { input })).stdout : '';
  const commits = listed.split('\n').flatMap((line) => (line ? [parseCommit(line)] : []));
  let total = 'ids' in query ? query.ids.length : commits.length;
  if ('range' in query && total === MAX_LISTED_COMMITS) {
    total = Number((await repo.git(['rev-list', '--count', '--stdin'], { input })).stdout);
  }
  return { kind: 'commits', title: query.title, ...(query.lost && { lost: true }), total, commits };
}
