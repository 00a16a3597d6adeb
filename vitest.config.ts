import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { defineConfig } from 'vitest/config';

const POSTGRES_ONLY = '**/*.postgres.test.ts';

/** Whether the file asks which database it runs on, itself or through test helpers. */
function usesDatabase(file: string, seen = new Set<string>()): boolean {
  if (seen.has(file) || !existsSync(file)) return false;
  seen.add(file);
  const source = readFileSync(file, 'utf8');
  const helpers = [...source.matchAll(/^(?!import type).*from '(\.[^']*)';$/gm)]
    .map(([, imported]) => path.join(path.dirname(file), `${imported}.ts`))
    .filter((imported) => imported.includes('/testing/'));
  return /freshDatabaseUrl|onPostgres/.test(source) || helpers.some((helper) => usesDatabase(helper, seen));
}

// Tools and git know nothing of the database, so a second run of their tests would show nothing new.
const databaseTests = readdirSync('server', { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.test.ts') && !/^(tools|git)\//.test(file))
  .map((file) => `server/${file}`)
  .filter((file) => usesDatabase(file));

export default defineConfig({
  test: {
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
    projects: [
      {
        extends: true,
        test: {
          name: 'sqlite',
          include: ['{server,client,app,scripts,bench}/**/*.test.{ts,tsx}'],
          exclude: [POSTGRES_ONLY],
        },
      },
      {
        extends: true,
        test: {
          name: 'postgresql',
          include: [...databaseTests, `server/${POSTGRES_ONLY}`],
          globalSetup: 'server/db/testing/global-setup.ts',
          setupFiles: 'server/db/testing/file-setup.ts',
        },
      },
    ],
  },
});
