import { expect, onTestFinished, test } from 'vitest';
import { freshDatabaseUrl } from '../db/testing/databases';
import { sha256 } from '../json';
import { openLog } from '../storage';
import { createSandbox } from '../testing/sandbox';

const actor = { kind: 'cli', name: 'test' } as const;

async function twoWriters() {
  const box = createSandbox();
  const storage = { data: box.data, databaseUrl: await freshDatabaseUrl() };
  const logs = [await openLog(storage), await openLog(storage)];
  onTestFinished(async () => {
    for (const log of logs) await log.close();
    box.remove();
  });
  return logs;
}

const note = (log, data = {}) => log.write((transaction) => transaction.append({ type: 'test.noted', actor, data }));

test('writers that take turns make one gapless chain, and each hears every event once', async () => {
  const logs = await twoWriters();
  const heard = logs.map((log) => {
    const seqs = [];
    log.subscribe(({ seq }) => seqs.push(seq));
    return seqs;
  });
  for (let turn = 0; turn < 10; turn++) await Promise.all([note(logs[turn % 2]), note(logs[turn % 2])]);
  for (const log of logs) await log.catchUp();

  const rows = await logs[0].queries.auditEvent.findMany({ orderBy: { seq: 'asc' } });
  const seqs = Array.from({ length: 20 }, (_, index) => index + 1);
  expect([rows.map(({ seq }) => seq), ...heard]).toEqual([seqs, seqs, seqs]);
  expect(rows.map(({ body }) => sha256(body))).toEqual(rows.map(({ hash }) => hash));
  expect(rows.map(({ body }) => JSON.parse(body).prev)).toEqual([
    '0'.repeat(64),
    ...rows.slice(0, -1).map(({ hash }) => hash),
  ]);
});

test('a write that throws takes nothing with it from the commit that it shared', async () => {
  const [log] = await twoWriters();
  const spoiled = () =>
    log.write(async (transaction) => {
      transaction.append({ type: 'test.lost', actor, data: {} });
      await transaction.queries.pause.create({ data: { agent: '*', pausedBy: 'test', pausedAt: transaction.now } });
      throw new Error('spoiled');
    });
  const outcomes = await Promise.allSettled([note(log), spoiled(), note(log)]);
  expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
  expect(await log.queries.auditEvent.findMany({ orderBy: { seq: 'asc' } })).toMatchObject([
    { seq: 1, type: 'test.noted' },
    { seq: 2, type: 'test.noted' },
  ]);
  expect(await log.queries.pause.count()).toBe(0);
});

test('an event is redacted before it is hashed', async () => {
  const [log] = await twoWriters();
  await note(log, { url: 'https://user:hunter2pass@example.com/r.git' });
  const [{ body, hash }] = await log.queries.auditEvent.findMany();
  expect(body).not.toContain('hunter2pass');
  expect(sha256(body)).toBe(hash);
});

test('nothing is written once the database has lost the last known event', async () => {
  const [log, other] = await twoWriters();
  await note(log);
  await note(log);
  await other.queries.auditEvent.delete({ where: { seq: 2 } });
  await expect(note(log)).rejects.toThrow('no longer holds event 2');
  expect(await other.queries.auditEvent.count()).toBe(1);
});
