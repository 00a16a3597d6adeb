import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from './package-root';
import { settingsSchema } from './settings';

test('the manual lists every setting, and no other', () => {
  const manual = readFileSync(packagePath('docs/settings.md'), 'utf8');
  const listed = [...manual.matchAll(/`--([a-z-]+)`/g)].map(([, flag]) => flag.replaceAll('-', ''));
  expect(new Set(listed)).toEqual(new Set(Object.keys(settingsSchema.shape).map((key) => key.toLowerCase())));
});
