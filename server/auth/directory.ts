import { LRUCache } from 'lru-cache';
import type { AuditLog } from '../audit/log';
import { sha256 } from '../json';
import { type Agent, agentOf, listAgents } from './agents';
import type { Principal } from './principal';
import { hasRole, type Role } from './roles';

/** Any event about these may change who a token stands for. */
const SUBJECTS = ['user.', 'agent.', 'token.', 'session.', 'data.'];

type Carrier = 'cookie' | 'header';

/** A password link is missing: it stands for nobody until it is used. */
const CARRIERS: Record<string, Carrier> = { session: 'cookie', personal: 'header', agent: 'header' };

interface Holder {
  principal: Principal;
  carrier: Carrier | undefined;
  expiresAt: number;
}

/** Who is who, from memory. It follows the log, so a revocation holds from the next request on, on every host. */
export class Directory {
  private readonly holders;
  private readonly agents;
  private readonly approvers;
  private readonly seenAt = new Map<string, number>();

  constructor(private readonly log: AuditLog) {
    this.holders = log.cached(SUBJECTS, async () => new LRUCache<string, Holder>({ max: 10_000 }));
    this.agents = log.cached(
      SUBJECTS,
      async () => new Map((await listAgents(log.queries)).map((agent) => [agent.name, agent])),
    );
    this.approvers = log.cached(SUBJECTS, async () => {
      const users = await log.queries.user.findMany({ where: { disabledAt: null } });
      return new Set(users.filter(({ role }) => hasRole(role, 'operator')).map(({ email }) => email));
    });
  }

  /** A session's secret works only as a cookie, and a token only in a header. */
  async authenticate(secret: string, carrier: Carrier): Promise<Principal | undefined> {
    await this.log.catchUp();
    const [hash, holders] = [sha256(secret), await this.holders()];
    const holder = holders.get(hash) ?? (await this.findHolder(hash));
    if (!holder || holder.expiresAt <= Date.now() || holder.carrier !== carrier) return undefined;
    holders.set(hash, holder);
    if (holder.principal.kind === 'agent') this.seenAt.set(holder.principal.name, Date.now());
    return holder.principal;
  }

  async agent(name: string): Promise<Agent | undefined> {
    return (await this.agents()).get(name);
  }

  /** The emails of the people who may approve right now. */
  activeApprovers(): Promise<Set<string>> {
    return this.approvers();
  }

  /** When the agent last made a request to this process. */
  lastSeen(name: string): number | undefined {
    return this.seenAt.get(name);
  }

  private async findHolder(hash: string): Promise<Holder | undefined> {
    const token = await this.log.queries.token.findUnique({ where: { hash }, include: { user: true, agent: true } });
    if (!token) return undefined;
    const { user, agent } = token;
    const terms = { carrier: CARRIERS[token.kind], expiresAt: token.expiresAt?.getTime() ?? Infinity };
    if (agent && !agent.revokedAt) return { ...terms, principal: agentOf(agent) };
    if (!user?.role || user.disabledAt) return undefined;
    const { id, email, role } = user;
    return { ...terms, principal: { kind: 'user', id, email, role: role as Role, via: token.via, tokenId: token.id } };
  }
}
