import { generateKeyPairSync } from 'node:crypto';
import { expect, test } from 'vitest';
import { readGivenCheckpoints } from './given-checkpoints';
import { loadPublicKey } from './signing-key';
import { signStatement } from './statement';
import { history, rechained } from './testing/history';
import { verifyFile } from './verify-file';

const parse = (text: string) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const print = (lines: object[]) => `${lines.map((line) => JSON.stringify(line)).join('\n')}\n`;

async function exported() {
  const past = await history(30);
  await past.append({ 10: 'keys that sort oddly', 9: 'and a line separator: \u2028', é: 1e21 });
  const key = await loadPublicKey(past.settings);
  const verify = (text: string, anchors: object = { key }) => verifyFile(past.save(text), anchors);
  return { past, verify, text: await past.export() };
}

test('an export verifies however it was saved, and says when it vouches only for itself', async () => {
  const { past, verify, text } = await exported();
  const clean = await verify(text);
  expect(clean).toEqual({ fault: null, summary: expect.stringContaining(`${past.log.head.seq} events`), notes: [] });
  const reversedKeys = print(parse(text).map((line) => Object.fromEntries(Object.entries(line).reverse())));
  for (const saved of [`\uFEFF${text.replaceAll('\n', '\r\n')}`, text.trim(), `\n${text}\n\n`, reversedKeys])
    expect(await verify(saved)).toEqual(clean);
  expect((await verify(text, {})).notes).toEqual([expect.stringContaining('key came only from the file')]);
});

test('each kind of tampering is named with its place', async () => {
  const { past, verify, text } = await exported();
  const size = past.log.head.seq;
  const edited = (lines: any[]) => lines.with(4, { ...lines[4], actor: { kind: 'user', name: 'other@example.com' } });
  const cases: [(lines: any[]) => object[], string][] = [
    [edited, 'Line 5: Event 5 was changed'],
    [(lines) => lines.toSpliced(4, 1), 'Line 5: Event 5 is missing'],
    [(lines) => lines.toSpliced(4, 2, lines[5], lines[4]), 'Line 5: Event 5 is missing or out of order'],
    [(lines) => lines.toSpliced(4, 0, lines[1]), 'event 2 stands in its place'],
    [(lines) => lines.with(4, rechained(edited(lines))[4]), 'Event 6 does not follow from event 5'],
    [(lines) => lines.slice(2), 'Line 1: Event 1 is missing'],
    [(lines) => lines.slice(0, 9), 'ends after event 9'],
    [(lines) => [...lines.slice(0, 9), lines.at(-1)], 'Event 10 is missing'],
    [(lines) => [...rechained(edited(lines.slice(0, -1))), lines.at(-1)], `Events 1 to ${size} are not those signed`],
    [(lines) => [...rechained([...lines.slice(0, -1), lines[0]]), lines.at(-1)], `Event ${size + 1} and those after`],
    [(lines) => [...lines, lines[0]], `Line ${size + 2}: Nothing may follow`],
    [
      (lines) => [...lines.slice(0, 9), { ...lines.at(-1), size: 9, head: lines[8].hash }],
      'does not match its signature',
    ],
    [() => [], 'empty'],
  ];
  for (const [tamper, place] of cases)
    expect((await verify(print(tamper(parse(text))))).fault?.message).toContain(place);
  const withRepeatedKey = text.replace('{"actor":', '{"type":"call.denied","actor":');
  expect((await verify(withRepeatedKey)).fault?.message).toContain('Event 1 was changed');
});

test('a forgery that is signed with another key fails against the real key or a real checkpoint', async () => {
  const { verify, text } = await exported();
  const [real, events] = [parse(text).at(-1), parse(text).slice(0, 9)];
  const claim = { type: 'checkpoint', log: real.log, size: 9, head: events[8].hash };
  const forged = print([...events, signStatement(generateKeyPairSync('ed25519').privateKey, claim)]);
  expect((await verify(forged)).fault?.message).toContain('another key');
  expect((await verify(forged, { checkpoints: [real] })).fault).not.toBeNull();
});

test('a later export extends an earlier checkpoint, in any form in which it was kept, but not the reverse', async () => {
  const { past, verify, text } = await exported();
  const earlier = parse(text).at(-1);
  await past.append();
  const later = await past.export();
  const webhook = { type: 'audit.checkpoint', data: earlier };
  for (const kept of [text, JSON.stringify(earlier), JSON.stringify(webhook), JSON.stringify(webhook, null, 2)])
    expect(await readGivenCheckpoints(past.save(kept))).toEqual([earlier]);
  expect(await verify(later, { checkpoints: [earlier] })).toMatchObject({ fault: null, notes: [] });
  expect((await verify(text, { checkpoints: [parse(later).at(-1)] })).fault?.seq).toBe(earlier.size + 1);
  await expect(readGivenCheckpoints(past.save('{}'))).rejects.toThrow('holds no checkpoint');
});

test.each(['jsonl', 'csv'] as const)('a %s report is signed with its filter', async (format) => {
  const { past, verify } = await exported();
  const text = await past.export(format, { actionClass: 'vcs.write' });
  const calls = await past.log.queries.call.count({ where: { actionClass: 'vcs.write' } });
  const clean = await verify(text);
  expect(clean.summary).toContain(`a report of ${calls} calls with the filter {"actionClass":"vcs.write"}`);
  for (const ending of ['\n', '\r\n']) expect(await verify(text.replace(/\r?\n/g, ending) + ending)).toEqual(clean);

  const lines = text.trim().split('\n');
  const tampered = [
    text.replace('succeeded', 'denied'),
    text.replace(/vcs\.write(?!.*vcs\.write)/s, 'vcs.remote'),
    lines.toSpliced(2, 1).join('\n'),
    lines.toSpliced(2, 0, lines[1]).join('\n'),
    lines.slice(0, -1).join('\n'),
  ];
  for (const each of tampered) expect((await verify(each)).fault).not.toBeNull();
});
