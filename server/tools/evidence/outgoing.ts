import { forgedObject } from '../../git/objects';
import { shortId } from '../../git/ref-names';
import { GitFailure } from '../../git/runner';
import type { ScratchContext } from '../../git/staging/scratch';
import { OBJECTS_ONLY, verifiedCopy } from '../../git/verified-copy';
import { maskSpans } from '../../redact';
import type { CommitSummary, Evidence, FileChange, Warning } from '../plan';
import { type EvidenceContext, fileChanges, PATCH_OPTIONS } from './changes';
import { COMMIT_FORMAT, MAX_LISTED_COMMITS, parseCommit } from './commits';
import { FileList } from './file-list';
import { MESSAGE_PATH, PatchReader } from './patch-reader';
import { loadSecretFinder } from './secrets';
import { secretWarnings } from './warnings';

const MAX_FLAGGED = 200;
const FLAGGED_PATCH_BYTES = 8 * 1024;
/** `%w` indents the message, and the reader takes each of its lines for an added one. */
const LOG_FORMAT = `--format=%x01%P%x01${COMMIT_FORMAT}%n%w(0,1,1)%B`;

export interface Outgoing {
  /** The commits that would go, newest first, each with the parents that the plan takes it to have. */
  parents: Map<string, string[]>;
  /** What their changes are shown against. */
  base: string | null;
}

interface Shown {
  evidence: Evidence;
  warnings: Warning[];
}

/** What a push would send, read from objects that match their ids. It fails unless the parents are the real ones. */
export async function outgoingEvidence(context: EvidenceContext & ScratchContext, outgoing: Outgoing): Promise<Shown> {
  const { parents, base } = outgoing;
  if (!parents.size) return { evidence: [], warnings: [] };
  const boundary = [...new Set([...parents.values()].flat())].filter((id) => !parents.has(id));
  const repo = await verifiedCopy(context, { commits: [...parents.keys()], boundary, base });
  return scan({ ...context, repo }, outgoing).catch((error) => {
    throw error instanceof GitFailure ? forgedObject(error.message) : error;
  });
}

/** Every commit is scanned, since a secret that a later one removes is still published. */
async function scan(context: EvidenceContext, { parents, base }: Outgoing): Promise<Shown> {
  const ids = [...parents.keys()];
  const [tip = null] = ids;
  const findSecrets = await loadSecretFinder();
  const commits: CommitSummary[] = [];
  const flagged: FileChange[] = [];
  const isSingle = ids.length === 1;
  const ownFiles = new FileList(context.limits);
  let commit = '';
  const unseen = new Set(ids);
  const reader = new PatchReader({
    findSecrets,
    keepBytes: () => (isSingle ? ownFiles.keepBytes : FLAGGED_PATCH_BYTES),
    onCommit(header) {
      const [real = ''] = header.split('\x01', 1);
      const summary = parseCommit(header.slice(real.length + 1), (text) =>
        maskSpans(text, findSecrets(text, MESSAGE_PATH)),
      );
      if (parents.get(summary.hash)?.join(' ') === real) unseen.delete(summary.hash);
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
  for (const id of unseen) throw forgedObject(`${id} is not the commit that it seems to be`);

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
