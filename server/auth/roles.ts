/** Each role may do all that the ones before it may. */
export const ROLES = ['auditor', 'operator', 'admin'] as const;

export type Role = (typeof ROLES)[number];

export const hasRole = (held: Role, needed: Role): boolean => ROLES.indexOf(held) >= ROLES.indexOf(needed);
