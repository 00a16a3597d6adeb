import { expect, test } from 'vitest';
import { PROVIDERS } from './models';
import { pendingSql } from './schema-diff';

test.each(PROVIDERS)('the committed migrations match the models on %s', async (provider) => {
  expect(await pendingSql(provider)).toBeNull();
});
