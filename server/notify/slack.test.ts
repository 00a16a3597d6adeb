import fc from 'fast-check';
import { expect, test } from 'vitest';
import { slack } from './slack';

const SERVER = 'https://gate.example.com';
const PIECES = [
  '<!channel>',
  '<@U123>',
  '@here',
  '<https://example.org|Review>',
  '[Review](//example.org)',
  'http:',
  '//',
  '<',
  '>',
  '\n',
  '\u202E',
  '😀',
  'x'.repeat(149),
];
const agentText = fc
  .array(fc.oneof(fc.constantFrom(...PIECES), fc.string({ unit: 'binary' })))
  .map((parts) => `a${parts.join('')}`);

function messageWith(text: string): any {
  const call = { url: `${SERVER}/calls/1`, agent: 'builder', risk: 'high', decisions: [], previousPlan: null };
  return slack.pending([{ ...call, repo: `/srv/${text}`, intent: text, plan: { summary: text } } as any], 1, SERVER);
}

function takeOutPlainTexts(message: object) {
  const texts: string[] = [];
  const rest = JSON.stringify(message, (_key, value) =>
    value?.type === 'plain_text' ? void texts.push(value.text) : value,
  );
  return { texts, rest };
}

test("an agent's text reaches only plain text, and even there is no mention and no link", () => {
  const { rest: ownWords } = takeOutPlainTexts(messageWith('harmless'));
  fc.assert(
    fc.property(agentText, (text) => {
      const { texts, rest } = takeOutPlainTexts(messageWith(text));
      expect(rest).toBe(ownWords);
      for (const plain of texts) {
        expect(plain).not.toMatch(/[<>@\n\u202E]|:\/\/|\]\(/);
        expect(plain.length <= 300 && plain.isWellFormed()).toBe(true);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('says what the call would do, that it is risky, and where to review it', () => {
  const { text, blocks } = messageWith('Reset main');
  expect(text).toBe(`*<${SERVER}/calls/1|1 call needs a decision>*`);
  expect(JSON.stringify(blocks)).toMatch(/Reset main.*High risk.*builder/);
});
