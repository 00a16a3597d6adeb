import type { Role } from '../../server/auth/roles';

export const ROLE_LOOKS: Record<Role, { name: string; may: string }> = {
  auditor: { name: 'Auditor', may: 'Reads every call and the audit log.' },
  operator: { name: 'Operator', may: 'Approves, denies and undoes calls, and makes grants.' },
  admin: { name: 'Admin', may: 'Decides calls, and manages people, agents, rules and settings.' },
};
