import type { TestProject } from 'vitest/node';
import { postgresBin, startCluster } from './cluster';

/** One PostgreSQL server for the whole run. Where there is none the tests are skipped, but never in CI. */
export default async function setUp(project: TestProject) {
  if (!postgresBin && !process.env.CI) return;
  const cluster = await startCluster();
  project.provide('postgresUrl', cluster.url);
  return cluster.remove;
}
