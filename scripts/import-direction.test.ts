import { expect, test } from 'vitest';
import { faultOf, importFaults } from './import-direction';

test('every import points down', () => {
  expect(importFaults()).toEqual([]);
});

test.each([
  ['server/git/run.ts', 'server/calls/store', true, 'imports point down'],
  ['server/tools/add.ts', 'server/db/database', true, 'tools know nothing of the database'],
  ['app/page.tsx', 'server/calls/status', false, 'the console takes only types from the server'],
  ['client/index.ts', 'server/errors', true, 'client cannot import server'],
])('%s may not import %s', (file, target, typesOnly, fault) => {
  expect(faultOf(file, target, typesOnly)).toBe(fault);
});
