/** Each role may do all that the ones before it may. */
export const ROLES = ['auditor', 'operator', 'admin'] as const;

export type Role = (typeof ROLES)[number];

export const hasRole = (held: string | null, needed: Role): boolean =>
  ROLES.indexOf(held as Role) >= ROLES.indexOf(needed);
