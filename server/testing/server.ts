import { onTestFinished } from 'vitest';
import { type NewAgent, saveAgent } from '../auth/agents';
import type { Role } from '../auth/roles';
import { addUser, issuePersonalToken } from '../auth/users';
import { freshDatabaseUrl } from '../db/testing/databases';
import { startServer } from '../server';
import { type Settings, settingsSchema } from '../settings';
import { apiFor } from './api';
import { createSandbox } from './sandbox';

export const TEST_ACTOR = { kind: 'cli', name: 'test' } as const;

export type TestServer = Awaited<ReturnType<typeof startTestServer>>;

/** A whole server in this process, with an admin, and an agent whose default repository is `repo`. It ends with the test. */
export async function startTestServer(overrides: Partial<Settings> = {}, box = createSandbox()) {
  const settings = settingsSchema.parse({
    port: 0,
    data: box.data,
    workspace: [box.workspace],
    logLevel: 'silent',
    databaseUrl: await freshDatabaseUrl(),
    ...overrides,
  });
  let server = await startServer(settings, box.env);
  const { port } = server;
  const url = `http://127.0.0.1:${port}`;
  onTestFinished(async () => {
    await server.stop();
    box.remove();
  });

  async function addPerson(role: Role, email = `${role}@example.com`) {
    const token = await server.services.log.write(async (transaction) => {
      await addUser(transaction, TEST_ACTOR, { email, role });
      return issuePersonalToken(transaction, TEST_ACTOR, { email });
    });
    return apiFor(url, token);
  }

  const addAgent = async (agent: NewAgent) =>
    apiFor(url, await server.services.log.write((transaction) => saveAgent(transaction, TEST_ACTOR, agent)));

  const repo = box.repository();
  return {
    url,
    box,
    repo,
    settings,
    addPerson,
    addAgent,
    admin: await addPerson('admin'),
    agent: await addAgent({ name: 'builder', repo }),
    git: (args: string) => box.sh(`git ${args}`, repo),
    get services() {
      return server.services;
    },
    async restart(whileDown?: () => unknown) {
      await server.stop();
      await whileDown?.();
      server = await startServer({ ...settings, port }, box.env);
    },
  };
}
