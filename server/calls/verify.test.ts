import { generateKeyPairSync } from 'node:crypto';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkpointFolder, latestCheckpoint } from '../audit/checkpoint-files';
import { recordRestore } from '../audit/checkpoints';
import { eventOf } from '../audit/event';
import { purgeAttachments } from '../audit/purge';
import { signingKeyFile } from '../audit/signing-key';
import { ACTOR, type History, history, rechained } from '../audit/testing/history';
import { verifyFile } from '../audit/verify-file';
import { canonicalJson } from '../json';
import { startTestServer } from '../testing/server';
import { verifyDatabase } from './verify';

const faultAt = (seq: number, words: string | RegExp) => ({ fault: { seq, message: expect.stringMatching(words) } });

const cutAfter = (seq: number) => [
  `DELETE FROM deciders WHERE "callSeq" > ${seq}`,
  `DELETE FROM calls WHERE seq > ${seq}`,
  `DELETE FROM events WHERE seq > ${seq}`,
];

async function recompute({ log }: History, change: (events: any[]) => void) {
  const events = (await log.queries.auditEvent.findMany({ orderBy: { seq: 'asc' } })).map(eventOf);
  change(events);
  for (const { hash, ...body } of rechained(events))
    await log.queries.auditEvent.update({ where: { seq: body.seq }, data: { hash, body: canonicalJson(body) } });
}

test('an untouched log verifies, over several pages', async () => {
  const { verify, log } = await history(300);
  expect(await verify()).toEqual({
    fault: null,
    summary: `${log.head.seq.toLocaleString('en')} events and 300 calls, against 1 checkpoint.`,
    notes: [],
  });
});

test.each([
  ['edited', [`UPDATE events SET body = replace(body, '"name":"', '"name":"x') WHERE seq = 5`], 5, /was changed/],
  ['broken over two lines', [`UPDATE events SET body = replace(body, ',', ',\n') WHERE seq = 7`], 7, /was changed/],
  ['given another type', [`UPDATE events SET type = 'call.denied' WHERE seq = 1`], 1, /type column/],
  ['given to another call', [`UPDATE events SET "callId" = NULL WHERE seq = 6`], 6, /callId column/],
  ['deleted', ['DELETE FROM events WHERE seq = 5'], 5, /missing/],
  ['cut from the head', ['DELETE FROM events WHERE seq < 3'], 1, /missing/],
  [
    'swapped with the next',
    ['UPDATE events SET seq = -seq WHERE seq IN (5, 6)', 'UPDATE events SET seq = 11 + seq WHERE seq < 0'],
    5,
    /moved/,
  ],
  [
    'inserted',
    [
      'UPDATE events SET seq = -seq WHERE seq > 5',
      'UPDATE events SET seq = 1 - seq WHERE seq < 0',
      'INSERT INTO events (seq, at, type, "callId", body, hash) SELECT 6, at, type, "callId", body, hash FROM events WHERE seq = 5',
    ],
    6,
    /moved/,
  ],
  [
    'put before the first',
    ['INSERT INTO events (seq, at, type, body, hash) SELECT 0, at, type, body, hash FROM events WHERE seq = 5'],
    0,
    /not in the log/,
  ],
])('an event that was %s is named', async (_name, statements, seq, words) => {
  const { sql, verify } = await history();
  await sql(...statements);
  expect(await verify()).toMatchObject(faultAt(seq, words));
});

test.each([
  [`UPDATE calls SET status = 'cancelled' WHERE seq = :seq`, /status column/],
  [`UPDATE calls SET branch = 'other' WHERE seq = :seq`, /branch column/],
  [`UPDATE calls SET "searchText" = '' WHERE seq = :seq`, /searchText column/],
  [`UPDATE calls SET "decidedAt" = "createdAt" WHERE seq = :seq`, /decidedAt column/],
  [`UPDATE calls SET state = replace(state, '@example.com', '@example.org') WHERE seq = :seq`, /decisions/],
  [`UPDATE calls SET state = 'null' WHERE seq = :seq`, /cannot be read/],
  [`UPDATE calls SET state = '{"decisions":[null]}' WHERE seq = :seq`, /was changed/],
  ['UPDATE calls SET version = 99999 WHERE seq = :seq', /names event 99999/],
  ['DELETE FROM calls WHERE seq = :seq', /is missing/],
  ['DELETE FROM deciders WHERE "callSeq" = :seq', /deciders/],
  [`INSERT INTO deciders ("by", "callSeq") VALUES ('other@example.com', :seq)`, /deciders/],
])('%s is found, and no report is signed', async (statement, words) => {
  const past = await history();
  const { callSeq } = await past.log.queries.decider.findFirstOrThrow();
  await past.sql(statement.replace(':seq', String(callSeq)));
  expect(await past.verify()).toMatchObject(faultAt(callSeq, words));
  for (const format of ['jsonl', 'csv'] as const) {
    const report = past.save(await past.export(format, { from: '2000-01-01T00:00:00.000Z' }));
    expect((await verifyFile(report)).fault).not.toBeNull();
  }
});

test.each([2, 99_999])('a row added at %i, where no call begins, is found', async (seq) => {
  const { log, verify } = await history();
  await log.queries.decider.create({ data: { by: 'other@example.com', callSeq: seq } });
  expect(await verify()).toMatchObject(faultAt(seq, /deciders table/));
  await log.queries.decider.deleteMany({ where: { callSeq: seq } });
  await log.queries.call.create({ data: { ...(await log.queries.call.findFirstOrThrow()), seq, id: 'forged' } });
  expect(await verify()).toMatchObject(faultAt(seq, /calls table/));
});

test('a recomputed chain is placed between two checkpoints, and is never signed again', async () => {
  const past = await history();
  const { seq } = await past.append({ role: 'auditor' });
  await past.append();
  const signed = await past.sign();
  await recompute(past, (events) => Object.assign(events[seq - 1].data, { role: 'admin' }));
  await past.reopen();
  await past.append();
  await expect(past.sign()).rejects.toThrow(/recomputed/);
  expect(await latestCheckpoint(past.settings.data)).toEqual(signed);
  expect(await past.verify()).toMatchObject(faultAt(seq, `Events ${seq} to ${seq + 1} are not those signed`));
  expect((await verifyFile(past.save(await past.export()))).fault).not.toBeNull();
});

test('an older database still fails after a server has run on it and outgrown the checkpoint', async () => {
  const server = await startTestServer();
  // Stopping signs the head, which is what lets the fault be placed exactly.
  await server.restart();
  const { seq } = server.services.log.head;
  await server.agent.submit('git_status');
  await server.restart();
  for (const statement of cutAfter(seq)) await server.services.log.queries.$executeRawUnsafe(statement);
  await server.restart();
  expect(await server.admin.ok('POST', '/audit/verify')).toMatchObject(faultAt(seq + 1, /tail was cut|older copy/));
  for (let count = 0; count < 3; count++) await server.agent.submit('git_status');
  await server.restart();
  expect(await server.admin.ok('POST', '/audit/verify')).toMatchObject(faultAt(seq + 1, /older copy/));
  expect(await server.admin.trpc.audit.state.query()).toMatchObject({ checkpoint: null, unsigned: expect.any(String) });
});

test('a checkpoint kept elsewhere shows a rollback of the whole data folder', async () => {
  const past = await history();
  const { seq } = past.log.head;
  await past.append();
  const kept = await past.sign();
  await past.sql(...cutAfter(seq));
  rmSync(checkpointFolder(past.settings.data), { recursive: true });
  expect(await past.verify()).toMatchObject(faultAt(1, /No checkpoint/));
  await past.reopen();
  await past.sign();
  expect((await past.verify()).fault).toBeNull();
  expect(await past.verify({ checkpoints: [kept] })).toMatchObject(faultAt(seq + 1, /is missing/));
});

test('another key neither verifies the log nor signs it', async () => {
  const { verify, sign, settings } = await history();
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  expect((await verify({ key: publicKey })).fault.message).toMatch(/another key/);
  writeFileSync(signingKeyFile(settings), privateKey.export({ type: 'pkcs8', format: 'pem' }));
  await expect(sign()).rejects.toThrow(/another key/);
});

test('a restore verifies and is reported; an unsigned claim of one excuses nothing', async () => {
  const past = await history();
  const backedUp = await past.sign();
  for (let count = 0; count < 5; count++) await past.append();
  const lost = await past.sign();
  await past.sql(...cutAfter(backedUp.size));
  await past.reopen();
  const statement = { ...backedUp, type: 'restore', at: '2999-01-01T00:00:00.000Z' };
  await past.log.write((transaction) =>
    transaction.append({ type: 'log.restored', actor: ACTOR, data: { statement } }),
  );
  expect((await past.verify()).fault).not.toBeNull();

  await past.sql(...cutAfter(backedUp.size));
  await past.reopen();
  expect(await recordRestore(past.log, past.settings, { actor: ACTOR, backedUp })).toBeUndefined();
  const reported = { fault: null, notes: expect.arrayContaining([expect.stringContaining(`had ${lost.size} events`)]) };
  expect(await past.verify()).toMatchObject(reported);
  expect(await verifyFile(past.save(await past.export()))).toMatchObject(reported);
  expect((await past.verify({ checkpoints: [lost] })).fault).not.toBeNull();
});

test('restoring a rewritten backup does not make it good', async () => {
  const past = await history();
  await past.append({ role: 'auditor' });
  const backedUp = await past.sign();
  await recompute(past, (events) => Object.assign(events.at(-1).data, { role: 'admin' }));
  await past.reopen();
  expect((await recordRestore(past.log, past.settings, { actor: ACTOR, backedUp })).message).toMatch(/recomputed/);
  expect((await past.verify()).fault).not.toBeNull();
});

test('an attachment may be purged, but not changed or deleted', async () => {
  const { log, sign, sql, verify } = await history();
  const attach = (text: string) =>
    log.write((transaction) =>
      transaction.append({ type: 'test.noted', actor: ACTOR, data: { outputHash: transaction.attach(text) } }),
    );
  const old = await attach('old');
  const cutoff = new Date(Date.parse(old.at) + 1);
  await expect.poll(() => Date.now()).toBeGreaterThan(cutoff.getTime());
  const { seq } = await attach('new');
  await purgeAttachments(log, ACTOR, cutoff);
  await sign();
  expect(await log.queries.attachment.findMany()).toMatchObject([{ content: 'new' }]);
  expect(await verify()).toMatchObject({ fault: null, notes: [expect.stringContaining('purged')] });
  await sql(`UPDATE attachments SET content = 'other'`);
  expect(await verify()).toMatchObject(faultAt(seq, /output .* was changed/));
  await sql('DELETE FROM attachments');
  expect(await verify()).toMatchObject(faultAt(seq, /output .* is missing/));
});

test('checkpoints are thinned as the log grows', async () => {
  const { append, sign, settings, verify } = await history(1);
  for (let count = 0; count < 120; count++) await append().then(sign);
  expect(readdirSync(checkpointFolder(settings.data)).length).toBeLessThan(60);
  expect(await verify()).toMatchObject({ fault: null, notes: [] });
});

test('verification and reports are right while calls go on, and the server signs by itself', async () => {
  const { admin, agent, box, services, settings } = await startTestServer();
  let isDone = false;
  const work = Promise.all(
    ['a', 'b', 'c'].map(async (name) => {
      for (let count = 0; count < 4; count++)
        await admin.approve(await agent.submit('git_branch', { name: name + count }));
    }),
  ).finally(() => (isDone = true));
  while (!isDone) {
    expect((await admin.ok('POST', '/audit/verify')).fault).toBeNull();
    writeFileSync(`${box.home}/report`, (await admin.request('GET', '/audit/export?tool=git_branch')).text);
    expect((await verifyFile(`${box.home}/report`)).fault).toBeNull();
  }
  await work;
  await agent.submit('git_status');
  await expect.poll(async () => (await latestCheckpoint(settings.data)).head === services.log.head.hash).toBe(true);
  expect(await verifyDatabase(services.log, settings)).toMatchObject({ fault: null, notes: [] });
});
