import { expect, test } from 'vitest';
import { startTestServer } from '../../testing/server';

const cellsOf = (line: string) =>
  [...`${line},`.matchAll(/(?:"((?:[^"]|"")*)"|([^,]*)),/gs)].map(
    ([, quoted, plain]) => quoted?.replaceAll('""', '"') ?? plain,
  );

function rowsOf(csv: string) {
  const [header, ...rows] = csv.trim().split('\r\n').map(cellsOf);
  return rows.map((cells) => Object.fromEntries(header.map((name, index) => [name, cells[index]])));
}

test('a CSV row says who approved what, and no cell is a formula or a number', async () => {
  const { admin, agent, git } = await startTestServer();
  const call = await admin.approve(await agent.submit('git_branch', { name: '1.10' }, { intent: '=1+1,"é"\nnext' }));
  const other = await agent.submit('git_branch', { name: '@sum' }, { intent: 'a;=1+1' });
  await admin.ok('POST', `/calls/${other.id}/deny`, { reason: '-no' });
  const { headers, text } = await admin.request('GET', '/audit/export?format=csv');
  expect(headers.get('content-type')).toBe('text/csv; charset=utf-8');
  expect(text).toContain('"a;=1+1"');
  expect(rowsOf(text)).toMatchObject([
    {
      id: call.id,
      createdAt: call.createdAt,
      status: 'succeeded',
      branch: "'1.10",
      newCommit: git('rev-parse HEAD'),
      approvedBy: 'admin@example.com',
      decidedVia: 'token',
      params: '{"name":"1.10"}',
      intent: `'=1+1,"é"\nnext`,
      signature: '',
    },
    {
      branch: "'@sum",
      approvedBy: '',
      deniedBy: 'admin@example.com',
      comment: "'-no",
      signature: expect.stringMatching(/^eyJ/),
    },
  ]);
  expect(rowsOf((await admin.request('GET', '/audit/export?format=csv&status=denied')).text)).toHaveLength(1);
});

test("a filter selects calls' events, and a period alone the other events too", async () => {
  const { admin, agent } = await startTestServer();
  await agent.submit('git_status');
  await agent.submit('git_branch', { name: 'n' });
  const types = async (query: string) =>
    (await admin.request('GET', `/audit/export?${query}`)).text
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).type);
  expect(await types('tool=git_branch')).toEqual(['call.submitted', 'report']);
  expect(await types('to=2000-01-01')).toEqual(['report']);
  expect(await types('from=2000-01-01')).toEqual([...(await types('')).slice(0, -1), 'report']);
});

test('an export is refused to an agent, and with a filter that is misspelt', async () => {
  const { admin, agent } = await startTestServer();
  expect((await agent.request('GET', '/audit/export')).status).toBe(403);
  for (const query of ['brnch=main', 'format=xml', 'from=yesterday'])
    expect((await admin.request('GET', `/audit/export?${query}`)).body.error.code).toBe('invalid-params');
});

test('events are listed newest first, by type and period, a page at a time', async () => {
  const { admin, services } = await startTestServer();
  const actor = { kind: 'cli', name: 'test' } as const;
  const events = await services.log.write((transaction) =>
    Array.from({ length: 60 }, (_, number) =>
      transaction.append({ type: 'test.noted', actor, data: { text: number === 59 ? 'x '.repeat(20_000) : '' } }),
    ),
  );
  const first = await admin.trpc.audit.events.query({ type: 'test.noted', from: events[0].at, to: events[0].at });
  const second = await admin.trpc.audit.events.query({ type: 'test.noted', cursor: first.nextCursor });
  expect([...first.items, ...second.items].map(({ seq }) => seq)).toEqual(events.map(({ seq }) => seq).reverse());
  expect([first.items[0].actor, first.items[0].data, second.nextCursor]).toEqual([actor, undefined, null]);
  expect((await admin.trpc.audit.events.query({ to: '2000-01-01' })).items).toEqual([]);
  expect((await admin.trpc.audit.choices.query()).type).toContain('test.noted');
});
