import type { Repository } from '../../git/repository';
import { OBJECTS_ONLY } from '../../git/verified-copy';
import type { Limits } from '../../limits';
import type { EvidenceSection, Warning } from '../plan';
import { FileList } from './file-list';
import { PatchReader } from './patch-reader';
import { loadSecretFinder } from './secrets';
import { secretWarnings } from './warnings';

export interface EvidenceContext {
  repo: Repository;
  limits: Limits;
}

/** `--text`, so that no attribute hides a file. The reader tells binary files by their content. */
export const PATCH_OPTIONS = ['-p', '--text', '--no-prefix', '--no-color', '-U3', '-M', '--submodule=short'];

export interface ChangeQuery {
  title: string;
  lost?: boolean;
  /** Each side is a commit or tree id. Null is the empty tree. */
  from: string | null;
  to: string | null;
}

export interface Changes {
  section: Extract<EvidenceSection, { kind: 'files' }>;
  /** Dangers, for a call that sends these changes on: secrets in what is added, or a scan that was cut short. */
  warnings: Warning[];
}

/** The files that differ between two states, with their patches masked and cut to the limits. One git process. */
export async function fileChanges({ repo, limits }: EvidenceContext, query: ChangeQuery): Promise<Changes> {
  const { title, lost, from, to } = query;
  const list = new FileList(limits);
  const reader = new PatchReader({
    findSecrets: await loadSecretFinder(),
    keepBytes: () => list.keepBytes,
    onFile: (file) => list.add(file),
  });
  await repo.git(['diff-tree', '-r', from ?? repo.emptyTree, to ?? repo.emptyTree, ...PATCH_OPTIONS, '--'], {
    ...OBJECTS_ONLY,
    onStdout: (chunk) => reader.write(chunk),
  });
  reader.end();
  return {
    section: { kind: 'files', title, ...(lost && { lost }), total: list.total, files: list.files },
    warnings: secretWarnings(list.files, reader.fullyScanned),
  };
}
