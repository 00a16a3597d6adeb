import type { Actor } from '../audit/event';
import type { Agent } from './agents';
import type { Role } from './roles';

export interface Person {
  kind: 'user';
  id: string;
  email: string;
  role: Role;
  /** How they signed in: password, oidc or token. */
  via: string;
  tokenId: string;
}

export type Principal = Person | Agent;

export const actorOf = (principal: Principal): Actor =>
  principal.kind === 'user'
    ? { kind: 'user', name: principal.email, via: principal.via }
    : { kind: 'agent', name: principal.name };
