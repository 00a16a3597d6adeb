import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { AuditLog } from '../audit/log';
import { ACTOR, history } from '../audit/testing/history';
import { startTestServer } from '../testing/server';
import { callListSchema, listCalls } from './list';
import { chartsOf } from './lookup/charts';
import { matches } from './lookup/filter';
import { indexText, mayHold } from './lookup/text-index';
import { recordOf } from './record';
import { CallStore } from './store';

async function everyPage(log: AuditLog, query: object) {
  const pages = [];
  for (let cursor: string | null | undefined; cursor !== null; ) {
    const page = await listCalls(log.database, callListSchema.parse({ ...query, cursor }));
    pages.push(page.items.map(({ id }) => id));
    cursor = page.nextCursor;
  }
  return pages;
}

function submit(log: AuditLog, id: string, fields = {}) {
  const patch = {
    tool: 'git_add',
    params: {},
    agent: 'a',
    actionClass: 'vcs.write',
    node: 'n',
    status: 'pending',
    ...fields,
  };
  return new CallStore(log).create(id, () => [{ name: 'submitted', actor: ACTOR, patch } as any]);
}

test('the indexes find exactly the calls that match, for any filter', async () => {
  const { log } = await history(4500);
  const all = (await log.queries.call.findMany({ orderBy: { seq: 'desc' } })).map(recordOf);
  const some = fc.constantFrom(...all.filter((_, index) => index % 37 === 0));
  const excerpt = fc.tuple(some, fc.nat(30), fc.integer({ min: 1, max: 14 }));
  const filters = fc.record(
    {
      status: some.map(({ status }) => status),
      tool: some.map(({ tool }) => tool),
      agent: some.map(({ agent }) => agent),
      repo: some.map(({ repo }) => repo),
      branch: some.map(({ plan }) => plan.branch),
      decidedBy: some.map(({ decisions }) => decisions[0]?.by),
      from: some.map(({ createdAt }) => createdAt),
      to: some.map(({ createdAt }) => createdAt),
      q: excerpt.map(([{ intent }, start, length]) => intent?.slice(start, start + length).toUpperCase()),
    },
    { requiredKeys: [] },
  );
  const sparse = fc
    .tuple(filters, fc.shuffledSubarray([0, 1, 2, 3, 4, 5, 6], { minLength: 1, maxLength: 3 }))
    .map(([filter, kept]) =>
      Object.fromEntries(
        Object.entries(filter)
          .reverse()
          .filter((_, index) => kept.includes(index)),
      ),
    );
  const property = fc.asyncProperty(sparse, async (filter) => {
    const expected = all.filter((record) => matches(record, filter)).map(({ id }) => id);
    expect((await everyPage(log, { ...filter, limit: 400 })).flat()).toEqual(expected);
    if (filter.q) return;
    const { total, volume } = await chartsOf(log.database, filter);
    const charted = volume.flatMap(({ counts }) => Object.values(counts)).reduce((sum, count) => sum + count);
    expect([total, charted]).toEqual([expected.length, expected.length]);
  });
  await fc.assert(property, { seed: 6, numRuns: 50 });
});

test('text is found literally, in any case and script and at any length, before and after it is indexed', async () => {
  const { log, append } = await history(1);
  const texts = {
    greek: 'ΟΔΟΣΗΜΑΝΣΗ',
    cjk: '請求書',
    percent: '5%_off',
    quoted: 'x" OR "y\\',
    long: `${'a '.repeat(20_000)}ǅenny`,
  };
  for (const [id, intent] of Object.entries(texts)) await submit(log, id, { intent });
  await submit(log, 'plain', { params: { paths: ['5 xoff', 'E\u0301clair'] } });
  await Promise.all(Array.from({ length: 1100 }, (_, number) => submit(log, `later-${number}`)));
  const found = {
    οδοσημ: 'greek',
    ΟΔΟΣ: 'greek',
    求: 'cjk',
    求書: 'cjk',
    '%_': 'percent',
    '" or "': 'quoted',
    '\\': 'quoted',
    ǅenny: 'long',
    ÉCL: 'plain',
  };
  for (const index of [append, () => indexText(log.database)]) {
    await index();
    for (const [q, id] of Object.entries(found)) expect([q, await everyPage(log, { q })]).toEqual([q, [[id]]]);
    for (const q of ['5_xoff', '5%off', 'paths', '\0']) expect(await everyPage(log, { q })).toEqual([[]]);
  }
  const isPossible = await mayHold(log.database, '求書');
  expect([isPossible(5, 5), isPossible(500, 500), isPossible(1, 500)]).toEqual([true, false, true]);
});

test('a page of large calls is cut short, and the next goes on from there', async () => {
  const { log } = await history(1);
  for (const id of 'abcde') await submit(log, id, { params: { message: 'x '.repeat(1_500_000) } });
  expect(await everyPage(log, { agent: 'a' })).toEqual([['e', 'd'], ['c', 'b'], ['a']]);
});

test('a list shows each change at once, and takes plain dates and offsets', async () => {
  const { admin, agent, repo } = await startTestServer();
  const ids = async (query: string) => (await admin.ok('GET', `/calls?${query}`)).items.map(({ id }) => id);
  const call = await agent.submit('git_branch', { name: 'n' });
  expect([await ids('status=pending'), await ids('decidedBy=admin@example.com')]).toEqual([[call.id], []]);
  await admin.approve(call);
  expect([await ids('status=pending'), await ids('status=succeeded&decidedBy=Admin@Example.com')]).toEqual([
    [],
    [call.id],
  ]);

  const day = call.createdAt.slice(0, 10);
  expect(await ids(`from=${day}&to=${day}&branch=n&repo=${repo}/`)).toEqual([call.id]);
  expect(await ids(`to=${call.createdAt.replace('Z', '%2B01:00')}`)).toEqual([]);
  expect((await admin.request('GET', '/calls?from=01/02/2030')).body.error.message).toContain('2030-01-31');
});
