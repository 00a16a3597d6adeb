import { findCredentials, type Span } from '../../redact';

export type SecretFinder = (text: string, path: string) => Span[];

interface Report {
  message: { id: string; values: string[] };
  range: [start: number, end: number];
}

/** The lines of a private key that a hunk shows without the line that opens it. */
const KEY_TAIL = /((?:^[ \t]{0,40}[A-Za-z0-9+/=]{1,80}\r?\n){1,200})[ \t]{0,40}-----END [A-Z0-9 ]{0,20}PRIVATE KEY/dgm;

/** What examples and local set-ups put in a URL. Flagging these would teach reviewers to ignore the warning. */
const STAND_IN =
  /^(?:(?:my|your)?[_-]?(?:pass(?:word|wd)?|pwd?|secret|token)(?:[_-]here)?|postgres|root|guest|test|example|changeme|x+|\$\w+)$/i;

/** What bytes that are not UTF-8 decode to. Random data holds look-alikes of a URL with a password. */
const NOT_TEXT = '\ufffd';
const URL_PASSWORD = /^[\w+:]+\/\/[^:/]*:([^@]*)@/;

function keyTails(text: string): Span[] {
  if (!text.includes('PRIVATE KEY')) return [];
  return [...text.matchAll(KEY_TAIL)].map((match) => {
    const [start, end] = match.indices?.[1] ?? [0, 0];
    return { rule: 'private key', start, end };
  });
}

/** Some rules start their range at the name before the secret, and give it the secret's length. */
function locate(text: string, { message, range: [start, end] }: Report) {
  const secret = message.values.find((value) => value.length === end - start);
  const at = secret ? Math.max(start, text.indexOf(secret, start)) : start;
  return { start: at, end: at + end - start };
}

/**
 * Runs secretlint's rules without its core, whose profiler keeps every mark for the life of the process.
 * The preset's filter is left out: it would let a `secretlint-disable` comment switch the scan off.
 */
async function load(): Promise<SecretFinder> {
  const { rules } = await import('@secretlint/secretlint-rule-preset-recommend');
  let reports: (Report & { rule: string })[] = [];
  const scanners = rules
    .filter(({ meta }) => !meta.id.endsWith('filter-comments'))
    .map(({ meta, create }) => {
      const rule = meta.id.replace('@secretlint/secretlint-rule-', '');
      const context = {
        createTranslator:
          () =>
          (id: string, data = {}) => ({ id, values: Object.values(data).map(String) }),
        report: (report: Report) => reports.push({ ...report, rule }),
      };
      return create(context as never, {});
    });

  return (content, filePath) => {
    reports = [];
    // With no extension, no rule opens the file on disk.
    for (const scanner of scanners) scanner.file?.({ content, filePath, ext: '' } as never);
    const reported = reports.map((report) => ({ rule: report.rule, ...locate(content, report) }));
    const isReal = ({ rule, start, end }: Span) => {
      const found = content.slice(start, end);
      if (rule === 'password in a URL' && content.slice(Math.max(start - 4, 0), end + 6).includes(NOT_TEXT))
        return false;
      return !STAND_IN.test(URL_PASSWORD.exec(found)?.[1] ?? found);
    };
    return [...reported, ...findCredentials(content), ...keyTails(content)].filter(isReal);
  };
}

let finder: Promise<SecretFinder> | undefined;

export function loadSecretFinder(): Promise<SecretFinder> {
  finder ??= load();
  return finder;
}
