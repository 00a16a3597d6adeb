export const STATUSES = [
  'pending',
  'approved',
  'running',
  'succeeded',
  'failed',
  'denied',
  'expired',
  'cancelled',
  'interrupted',
] as const;

export type Status = (typeof STATUSES)[number];

/** `submitted` is where a call is before its first event commits; it is never stored. */
const TRANSITIONS: Partial<Record<Status | 'submitted', readonly Status[]>> = {
  submitted: ['pending', 'approved', 'denied', 'failed'],
  // pending -> pending: one of several approvals.
  pending: ['pending', 'approved', 'denied', 'expired', 'cancelled'],
  approved: ['running', 'pending', 'failed', 'denied', 'expired', 'cancelled'],
  running: ['succeeded', 'failed', 'interrupted', 'pending'],
};

export const canMove = (from: Status | 'submitted', to: Status): boolean => TRANSITIONS[from]?.includes(to) ?? false;

export const isFinal = (status: Status): boolean => !(status in TRANSITIONS);

export const UNFINISHED = STATUSES.filter((status) => !isFinal(status));
