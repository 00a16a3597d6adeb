import { ToolError } from '../../errors';
import { shortId } from '../../git/ref-names';
import { maskSpans } from '../../redact';
import type { CommitSummary, Evidence, FileChange, Warning } from '../plan';
import { type EvidenceContext, fileChanges, OBJECTS_ONLY, PATCH_OPTIONS } from './changes';
import { COMMIT_FORMAT, MAX_LISTED_COMMITS, parseCommit } from './commits';
import { FileList } from './file-list';
import { MESSAGE_PATH, PatchReader } from './patch-reader';
import { loadSecretFinder } from './secrets';
import { secretWarnings } from './warnings';

const MAX_FLAGGED = 200;
const FLAGGED_PATCH_BYTES = 8 * 1024;
/** `%w` indents the message, and the reader takes each of its lines for an added one. */
const LOG_FORMAT = `--format=%x01${COMMIT_FORMAT}%n%w(0,1,1)%B`;

export interface Outgoing {
  /** The commits that would go, newest first. */
  ids: string[];
  /** What their changes are shown against. */
  base: string | null;
}

/** What a push would send. Every commit is scanned, since a secret that a later one removes is still published. */
export async function outgoingEvidence(
  context: EvidenceContext,
  { ids, base }: Outgoing,
): Promise<{ evidence: Evidence; warnings: Warning[] }> {
  const [tip] = ids;
  if (!tip) return { evidence: [], warnings: [] };
  const findSecrets = await loadSecretFinder();
  const commits: CommitSummary[] = [];
  const flagged: FileChange[] = [];
  const isSingle = ids.length === 1;
  const ownFiles = new FileList(context.limits);
  let commit = '';
  let seen = 0;
  const reader = new PatchReader({
    findSecrets,
    keepBytes: () => (isSingle ? ownFiles.keepBytes : FLAGGED_PATCH_BYTES),
    onCommit(header) {
      const summary = parseCommit(header, (text) => maskSpans(text, findSecrets(text, MESSAGE_PATH)));
      seen++;
      commit = shortId(summary.hash);
      if (commits.length < MAX_LISTED_COMMITS) commits.push(summary);
    },
    onFile(file) {
      const isMessage = file.path === MESSAGE_PATH;
      if (isSingle && !isMessage) ownFiles.add(file);
      if (!file.secrets || flagged.length >= MAX_FLAGGED) return;
      flagged.push({ ...file, path: `${commit}:${isMessage ? ' commit message' : file.path}` });
    },
  });
  const options = ['--stdin', '-r', '--root', '--always', '--diff-merges=first-parent', '--encoding=UTF-8', LOG_FORMAT];
  const [net] = await Promise.all([
    isSingle ? undefined : fileChanges(context, { title: 'Files', from: base, to: tip }),
    context.repo.git(['diff-tree', ...options, ...PATCH_OPTIONS], {
      input: `${ids.join('\n')}\n`,
      ...OBJECTS_ONLY,
      onStdout: (chunk) => reader.write(chunk),
    }),
  ]);
  reader.end();
  if (seen !== ids.length) throw new ToolError('git-error', `Only ${seen} of ${ids.length} commits could be read.`);

  const evidence: Evidence = [
    { kind: 'commits', title: 'Commits to push', total: ids.length, commits },
    net?.section ?? { kind: 'files', title: 'Files', total: ownFiles.total, files: ownFiles.files },
  ];
  if (flagged.length && !isSingle) {
    evidence.push({
      kind: 'files',
      title: 'Secrets, by the commit that adds them',
      total: flagged.length,
      files: flagged,
    });
  }
  return { evidence, warnings: secretWarnings(flagged, reader.fullyScanned) };
}
