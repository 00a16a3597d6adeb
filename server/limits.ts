import { z } from 'zod';

const KiB = 1024;
const MiB = 1024 * KiB;
const GiB = 1024 * MiB;

const limit = (fallback: number, description: string) =>
  z.coerce.number().positive().default(fallback).describe(description);

/** Each key is also a flag and a variable: `maxBodyBytes` is `--max-body-bytes` and `COUNTERSIGN_MAX_BODY_BYTES`. */
export const limitsSchema = z.object({
  maxBodyBytes: limit(MiB, 'largest request body'),
  maxUnfinishedCalls: limit(1000, 'unfinished calls per agent'),
  maxCallsPerMinute: limit(30_000, 'calls per agent and minute; each KiB of a request counts as one'),
  maxResultBytes: limit(MiB, 'largest result; more is cut'),
  maxFileDiffBytes: limit(256 * KiB, 'stored diff of one file; more is cut'),
  maxDiffBytes: limit(8 * MiB, 'stored diff of one plan; more is cut'),
  maxGitProcesses: limit(16, 'git processes at once'),
  maxNetworkProcesses: limit(8, 'git processes at once that use the network'),
  networkSilenceSeconds: limit(120, 'silence from git on the network before it is stopped'),
  localTimeoutSeconds: limit(600, 'time for one local git command'),
  networkTimeoutSeconds: limit(7200, 'time for one network git command'),
  maxUndoBytes: limit(GiB, 'saved for one undo'),
  maxUndoTotalBytes: limit(10 * GiB, 'all undo data; the oldest goes first'),
  undoRetentionDays: limit(30, 'days for which a call can be undone'),
  outputRetentionDays: limit(365, 'days for which diffs and git output are kept'),
  mcpWaitSeconds: limit(25, 'time for which an MCP call waits before it answers "pending"'),
  pendingTimeoutSeconds: limit(3600, 'time after which an undecided call expires'),
});

export type Limits = z.infer<typeof limitsSchema>;

export const defaultLimits: Limits = limitsSchema.parse({});
