import { agentsRouter } from './routers/agents';
import { auditRouter } from './routers/audit';
import { authRouter } from './routers/auth';
import { callsRouter } from './routers/calls';
import { hostsRouter } from './routers/hosts';
import { liveRouter } from './routers/live';
import { notificationsRouter } from './routers/notifications';
import { openapiRouter } from './routers/openapi';
import { peopleRouter } from './routers/people';
import { repositoriesRouter } from './routers/repositories';
import { rulesRouter } from './routers/rules';
import { sampleRouter } from './routers/sample';
import { router } from './trpc';

export const appRouter = router({
  agents: agentsRouter,
  audit: auditRouter,
  auth: authRouter,
  calls: callsRouter,
  hosts: hostsRouter,
  live: liveRouter,
  notifications: notificationsRouter,
  openapi: openapiRouter,
  people: peopleRouter,
  repositories: repositoriesRouter,
  rules: rulesRouter,
  sample: sampleRouter,
});

export type AppRouter = typeof appRouter;
