import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../package-root';

test('the file that starts `hook` and `call` holds no library but the argument parser', () => {
  const bundled = readFileSync(packagePath('dist/countersign.cjs'), 'utf8').matchAll(/^\/\/ .*node_modules\/([^/]+)/gm);
  expect(new Set([...bundled].map(([, name]) => name))).toEqual(new Set(['commander']));
});
