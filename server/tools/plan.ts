import { z } from 'zod';

export const actionClassSchema = z.enum(['vcs.read', 'vcs.write', 'vcs.remote']);
export type ActionClass = z.infer<typeof actionClassSchema>;

const warningSchema = z.object({ level: z.enum(['note', 'danger']), code: z.string(), message: z.string() });
export type Warning = z.infer<typeof warningSchema>;

const effectSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('ref'),
    message: z.string(),
    ref: z.string().describe('Full ref name'),
    from: z.string().nullable().describe('Commit id; null when the ref is created'),
    to: z.string().nullable().describe('Commit id; null when the ref is deleted or the commit does not exist yet'),
    change: z.enum(['create', 'move', 'delete']),
    remote: z.string().optional().describe('Set when the ref is on a remote'),
  }),
  z.object({
    kind: z.literal('head'),
    message: z.string(),
    from: z.string().describe('Full branch ref, or a commit id when detached'),
    to: z.string(),
  }),
  z.object({ kind: z.literal('files'), message: z.string(), area: z.enum(['worktree', 'index']), count: z.number() }),
  z.object({ kind: z.literal('other'), message: z.string() }),
]);
export type Effect = z.infer<typeof effectSchema>;

export const planSchema = z.object({
  digest: z.string().describe('Hash of the facts that decide the outcome; an approval names it'),
  summary: z.string(),
  command: z.string().describe('The equivalent command line, for display'),
  effects: z.array(effectSchema),
  warnings: z.array(warningSchema),
  undoable: z.boolean(),
  branch: z.string().optional().describe('The branch that is created, moved, switched to or pushed to'),
  remote: z.string().optional().describe('Canonical host/path'),
  oldCommit: z.string().optional(),
  newCommit: z.string().optional(),
  pushesDefaultBranch: z.boolean().optional(),
});
export type Plan = z.infer<typeof planSchema>;

export const isDangerous = (plan: Pick<Plan, 'warnings'>): boolean =>
  plan.warnings.some((warning) => warning.level === 'danger');

export interface CommitSummary {
  hash: string;
  subject: string;
  author: string;
  date: string;
}

export interface FileChange {
  path: string;
  oldPath?: string;
  status: 'added' | 'modified' | 'deleted' | 'renamed' | 'type-changed' | 'conflicted';
  additions?: number;
  deletions?: number;
  binary?: boolean;
  /** Set when the mode changes or is not that of a plain file: 100755, 120000 (link), 160000 (submodule). */
  oldMode?: string;
  newMode?: string;
  /** Unified-diff hunks from the first `@@` on, secrets masked. */
  patch?: string;
  /** The patch is cut or left out because of a size limit. */
  truncated?: boolean;
  secrets?: { rule: string; line?: number }[];
}

interface Section {
  title: string;
  /** What the call would destroy or strand, as opposed to what it would bring. */
  lost?: boolean;
  /** How many there are, which is more than are listed when the list is cut. */
  total: number;
}

export type EvidenceSection =
  (Section & { kind: 'commits'; commits: CommitSummary[] }) | (Section & { kind: 'files'; files: FileChange[] });

/** What a reviewer reads under the plan. It is stored beside the audit chain, under its hash. */
export type Evidence = EvidenceSection[];
