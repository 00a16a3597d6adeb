import { expect, test } from 'vitest';
import { formatGlobList, parseGlobList } from './glob-list';

test.each([
  [' main,release/** , ', ['main', 'release/**']],
  ['x\\,main', ['x\\,main']],
  ['x\\\\,main', ['x\\\\', 'main']],
  ['{a,{b,c}}/*, d', ['{a,{b,c}}/*', 'd']],
  ['a\\{, b\\}', ['a\\{', 'b\\}']],
  ['v[,{]1, [\\\\], b', ['v[,{]1', '[\\\\]', 'b']],
])('%j lists %j', (text, globs) => {
  expect(parseGlobList(text)).toEqual(globs);
  expect(parseGlobList(formatGlobList(globs))).toEqual(globs);
});

test('a glob with a bare comma stays one glob when it is edited', () => {
  expect(parseGlobList(formatGlobList(['x,main', 'y']))).toEqual(['x\\,main', 'y']);
});
