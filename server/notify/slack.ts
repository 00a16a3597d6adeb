import path from 'node:path';
import type { Call } from '../calls/call';
import { type Format, headline, reasonFor, shortened } from './format';

const REASONS = {
  new: undefined,
  'plan-changed': 'the plan changed',
  'needs-another-approval': 'needs another approval',
  'approval-void': 'its approval no longer counts',
};

const codePoint = (char: string) => `[U+${char.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}]`;

/**
 * Text that an agent had a hand in. Slack parses nothing in `plain_text`, but other chat servers take the same
 * payload, so mentions and links are also taken apart.
 */
function inert(text: string, max: number) {
  const defused = text
    .replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, codePoint)
    .replaceAll('<', '‹')
    .replaceAll('>', '›')
    .replaceAll('@', '＠')
    .replaceAll('](', '] (')
    .replaceAll('://', '[:]//');
  return { type: 'plain_text', text: shortened(defused, max), emoji: false };
}

/** For our own words and links only. */
const markup = (text: string) => ({ type: 'mrkdwn', text, verbatim: true });

function blocksOf(call: Call): object[] {
  const { plan, repo } = call;
  const facts = [call.agent, repo && path.basename(repo), REASONS[reasonFor(call)]].filter(Boolean).join(' · ');
  const risk = call.risk === 'high' ? [markup(':warning: *High risk*')] : [];
  return [
    { type: 'section', text: inert(plan?.summary ?? call.tool, 300) },
    { type: 'context', elements: [markup(`<${call.url}|Review>`), ...risk, inert(facts, 200)] },
  ];
}

/** `text` is what a phone's notification shows. */
const message = (text: string, blocks: object[] = []) => ({
  text,
  blocks: [{ type: 'section', text: markup(text) }, ...blocks],
  unfurl_links: false,
  unfurl_media: false,
});

export const slack: Format = {
  quietMs: 5000,
  callsPerMessage: 5,
  listsEveryCall: false,
  pending(calls, total, publicUrl) {
    const link = (total === 1 && calls[0]?.url) || publicUrl;
    const more = total - calls.length;
    const rest =
      more > 0 ? [{ type: 'context', elements: [markup(`and ${more} more in <${publicUrl}|the inbox>`)] }] : [];
    return message(`*<${link}|${headline(total)}>*`, [...calls.flatMap(blocksOf), ...rest]);
  },
  test: (publicUrl) =>
    message(`This is a test. <${publicUrl}|Countersign> will post here when a call needs a decision.`),
};
