const MASK = '[redacted]';

/** Where a credential lies in a text. */
export interface Span {
  rule: string;
  start: number;
  end: number;
}

const TOKEN_PREFIX = /gh[pousr]_|github_pat_|gl(?:pat|dt|rt|ptt|cbt|oas)-|ATBB|ATCTT|ATATT|xox[abeoprs]-|hf_/;
const TOKEN_AS_USER = new RegExp(`^(?:${TOKEN_PREFIX.source})|[A-Za-z0-9]{32}`);
const PLACEHOLDER =
  /^(?:[$#]?\{.*\}|\$\(.*\)|%(?:\(\w+\))?s|\$[A-Z_]*(?:TOKEN|PASSWORD|PASS|SECRET|KEY)|<[a-z_ -]+>|\*+|\[redacted\])$/;

const TOKENS = [
  /gh[pousr]_[A-Za-z0-9]{20,}/,
  /github_pat_\w{40,}/,
  /gl(?:pat|dt|rt|ptt|cbt|oas)-[\w-]{20,}(?:\.\w{2}\.\w{9})?/,
  /(?:ATBB|ATCTT|ATATT)[\w=-]{28,}/,
  /xox[abeoprs]-\d[A-Za-z0-9-]{20,}/,
  /(?:npm|hf)_[A-Za-z0-9]{34,}/,
  /pypi-AgE[\w-]{50,}/,
  /sk-(?:ant|proj|svcacct|admin)-[\w-]{40,}/,
  /[sr]k_live_[A-Za-z0-9]{20,}/,
  /AIza[\w-]{35}/,
  /(?:AKIA|ASIA)(?![A-Z0-9]{9}EXAMPLE)[A-Z0-9]{16}\b/,
  /csign_[0-9a-f]{64}/,
  /whsec_[A-Za-z0-9+/]{24,}={0,2}/,
  /hooks\.slack\.com\/(?:services|workflows|triggers)\/[\w/]{20,}/,
];

const ANY_TOKEN = TOKENS.map((token) => token.source).join('|');
/** At the start of a word, also after the `\n` of a JSON-encoded log line, and never in the middle of that escape. */
const WORD_START = String.raw`(?<!(?<!\\)[A-Za-z0-9])(?!(?<=\\)[nr])`;
/** Nearly every text fails this one test, and holds nothing that the others would find. */
const SUSPECT = new RegExp(`[@?&]|uthorization|UTHORIZATION|ccess_?[Kk]ey|CCESS_?KEY|PRIVATE KEY|${ANY_TOKEN}`);
const KEY_KIND = '[A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----';

/** The first group of each is the credential. Every repeat is bounded or cannot fail, which keeps the time linear. */
const PATTERNS: Record<string, RegExp> = {
  'access token': new RegExp(`${WORD_START}(${ANY_TOKEN})`, 'dg'),
  'token in a URL':
    /[?&](?:(?:access|private|auth|api|job|oauth|client)[_-]?)?(?:token|password|secret|api[_-]?key|sig|x-amz-signature)=([A-Za-z0-9][\w.~%+/=-]{5,})/dgi,
  'authorization header':
    /(?:[Aa]uthorization|AUTHORIZATION)["']?[:=] {0,4}["']?(?:[Bb]earer|[Bb]asic|[Tt]oken) (?![a-z]{1,24}(?![\w+/=-])|[A-Z_]{1,40}\b)([\w.~+/=-]{8,})/dg,
  'AWS secret key':
    /secret_?access_?key["']? {0,40}[:=] {0,4}["']?(?![\w+/]{30}EXAMPLEKEY)([A-Za-z0-9+/]{40})(?![\w+/])/dgi,
  'private key': new RegExp(
    String.raw`-----BEGIN ${KEY_KIND}(?:\s{1,40}[A-Za-z-]{4,12}: [^\n]{0,80}){0,4}(?:\s|\\[rn]){0,80}([A-Za-z0-9+/]{20}(?:[A-Za-z0-9+/=\s]|\\[rn]){0,20000})`,
    'dg',
  ),
};

const URL_IN_TEXT = /:\/\/((?:(?!:\/\/)[^\s"<>]){1,2048})/dg;
const SCP_IN_TEXT =
  /(?<![^\s'"(=])([\w.+-]{1,256}(?::(?!\/\/|git@)[^\s'"]{1,256})?@[\w-]{1,63}\.[a-z][\w.-]{0,200}:)\S/dgi;
/** A text that is one remote and nothing else, as a parameter is. Its password may hold any character. */
const LONE_URL = /^\s*[a-z][a-z0-9+.-]{0,20}:\/\/([^\s/](?:.*|[^ ]*)@[^\s@]+)\s*$/di;
const LONE_SCP =
  /^\s*([\w.+%-]{1,256}(?:@[\w.-]{1,253}(?=:.*@[\w.-]{1,253}:))?(?::(?!\/\/)\S.*)?@(?!sha\d)(?:[\w.-]{1,253}:|\[|[\w-]{1,63}\.[\w.-]{1,200}\/))[^\s@]+\s*$/d;

const withoutEscapes = (text: string) =>
  text.replace(/%([0-7][0-9a-f])/gi, (_escape, hex) => String.fromCharCode(Number.parseInt(hex, 16)));

/** If it is not, the slash that ended it is part of a password. `later` is the address from its last `@` on. */
function isHostAndPort(authority: string, later: string): boolean {
  const colon = authority.indexOf(':');
  const [host, port] = [authority.slice(0, colon), authority.slice(colon + 1)];
  const readsAsUser = !/[.@]|^localhost$/.test(host) && /^@[\w.-]{1,253}\.[a-z]{2,20}[:/]/i.test(later);
  return port.startsWith('${') || (/^\d*$/.test(port) && Number(port) < 65_536 && !readsAsUser);
}

/** `address` is what follows `scheme://`. Gives the part of it that is a password or a token. */
function credentialIn(address: string): [start: number, end: number] | undefined {
  const [authority = ''] = address.split('/', 1);
  const lastAt = address.lastIndexOf('@');
  if (lastAt < 0) return undefined;
  const userEnd = authority.lastIndexOf('@');
  const colon = /^(?:[^:]*@)?\[[\da-f:.]+\]/i.test(authority) ? -1 : authority.indexOf(':');
  const hasPassword = colon >= 0 && (colon < userEnd || !isHostAndPort(authority, address.slice(lastAt)));
  const end = hasPassword ? lastAt : userEnd;
  if (end < 0) return undefined;
  if (TOKEN_AS_USER.test(withoutEscapes(address.slice(0, hasPassword ? colon : end)))) return [0, end];
  return hasPassword && colon + 1 < end ? [colon + 1, end] : undefined;
}

function* remoteCredentials(text: string): Generator<Span> {
  const loneScp = LONE_SCP.exec(text);
  const scpForms = [...text.matchAll(SCP_IN_TEXT), ...(loneScp ? [loneScp] : [])];
  for (const match of [LONE_URL.exec(text), ...text.matchAll(URL_IN_TEXT), ...scpForms]) {
    const [offset, limit] = match?.indices?.[1] ?? [0, 0];
    const found = credentialIn(text.slice(offset, limit));
    if (found) yield { rule: 'password in a URL', start: offset + found[0], end: offset + found[1] };
  }
}

export function findCredentials(text: string): Span[] {
  if (!SUSPECT.test(text)) return [];
  const spans = text.includes('@') ? [...remoteCredentials(text)] : [];
  for (const [rule, pattern] of Object.entries(PATTERNS)) {
    for (const match of text.matchAll(pattern)) {
      const [start, end] = match.indices?.[1] ?? [0, 0];
      spans.push({ rule, start, end });
    }
  }
  return spans.filter(({ start, end }) => !PLACEHOLDER.test(text.slice(start, end)));
}

/** Spans may overlap. Line breaks stay, so that a masked diff keeps its shape. */
export function maskSpans(text: string, spans: Span[]): string {
  const merged: [start: number, end: number][] = [];
  for (const { start, end } of [...spans].sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  let masked = '';
  let position = 0;
  for (const [start, end] of merged) {
    masked += text.slice(position, start) + text.slice(start, end).replace(/[^\r\n]+/g, MASK);
    position = end;
  }
  return masked + text.slice(position);
}

/** Replaces what is certainly a credential. Runs on every stored text, so it is cheap and has few false alarms. */
export function redact(text: string): string {
  const spans = findCredentials(text);
  return spans.length ? maskSpans(text, spans) : text;
}

/** `redact` on every string of a JSON value. */
export function redactJson<Value>(value: Value): Value {
  const json = JSON.stringify(value);
  if (!SUSPECT.test(json)) return JSON.parse(json);
  return JSON.parse(json, (_key, item) => (typeof item === 'string' ? redact(item) : item));
}
