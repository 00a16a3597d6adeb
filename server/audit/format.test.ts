import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadPublicKey, publicPem } from './signing-key';
import { history } from './testing/history';

test("the verifier in the format's page, which uses nothing of ours, tells real exports from changed ones", async () => {
  const past = await history(30);
  await past.append({ 10: 'ten', 9: 'nine \u2028 é 😀', number: 1e21 });
  const script = `${past.box.home}/verify.mjs`;
  writeFileSync(script, /```js\n(.*?)```/s.exec(readFileSync('docs/audit-format.md', 'utf8'))[1]);
  const key = past.save(publicPem(await loadPublicKey(past.settings)));
  const verify = (text: string) =>
    execFileSync(process.execPath, [script, past.save(text), key], { encoding: 'utf8', stdio: 'pipe' });

  const filter = { status: 'succeeded' };
  for (const text of [await past.export(), await past.export('jsonl', filter), await past.export('csv', filter)]) {
    expect(verify(text)).toMatch(/^Verified/);
    expect(() => verify(text.replace('succeeded', 'denied'))).toThrow('AssertionError');
    expect(() => verify(text.split('\n').toSpliced(2, 1).join('\n'))).toThrow('AssertionError');
  }
});
