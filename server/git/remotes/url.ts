import { posix } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { pathToFileURL } from 'node:url';
import { ToolError } from '../../errors';
import { redact } from '../../redact';

export type Transport = 'https' | 'http' | 'ssh' | 'git' | 'file';

export interface RemoteUrl {
  /** What git is given and people are shown: the text as it was written, with its host in punycode. */
  url: string;
  transport: Transport;
  /** Empty for a folder. */
  host: string;
  path: string;
  /** `host/path`, the same for every spelling of one remote. Rules match it. */
  canonical: string;
}

const MAX_LENGTH = 2048;
const FORMS = 'Use https://, http://, ssh://, git://, file:// or user@host:path.';
const WITH_SCHEME =
  /^(?<head>(?<scheme>[A-Za-z][\w+.-]*):\/\/(?:(?<user>[^/]*)@)?)(?<host>\[[^\]/]*\]|[^:/]*)(?<tail>(?::(?<port>[^/]*))?(?<path>\/.*)?)$/;
const SCP_FORM = /^(?<head>(?:(?<user>[^:/]*)@)?)(?<host>\[[^\]/]*\]|[^:/]+)(?<tail>:(?!:)(?<path>.*))$/;
const TRANSPORTS: Record<string, Transport> = {
  https: 'https',
  http: 'http',
  ssh: 'ssh',
  'git+ssh': 'ssh',
  'ssh+git': 'ssh',
  git: 'git',
  file: 'file',
};
/** Second names under which the large forges serve the same repositories. */
const FORGE_ALIAS = /^(?:www|ssh|altssh)\.(?=(?:github\.com|gitlab\.com|bitbucket\.org)$)/;
const UNSEEN = /[\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/u;

/** Never repeats the text, which may hold a secret in a form that nothing recognises. */
const invalid = (reason: string) => new ToolError('invalid-url', `The URL ${reason}`);

const holdsCredential = () =>
  invalid("holds a password or token. Leave it out: credentials come from the server's environment.");

/** Lower case, punycode, and one spelling for each IP address. */
function asciiHost(host: string): string {
  const spelling = /^(?:\[[\da-f:.]+\]|[\p{L}\p{N}\p{M}_.-]+)$/iu.test(host) && URL.parse(`http://${host}`)?.hostname;
  if (!spelling || /^[.-]|\.\./.test(spelling)) throw invalid(`has no valid host. ${FORMS}`);
  return spelling;
}

function canonicalName(host: string, path: string): string {
  const normal = posix.normalize(`/${path.replace(/^\/?~\//, '')}/`).slice(0, -1);
  return host.replace(/\.$/, '').replace(FORGE_ALIAS, '') + normal.replace(/\/\.git$/, '').replace(/\.git$/i, '');
}

/** The remote that is this folder on the server. */
export function folderRemote(path: string, url = pathToFileURL(path).href): RemoteUrl {
  if (UNSEEN.test(path)) throw invalid('holds a control or invisible character.');
  return { url, transport: 'file', host: '', path, canonical: canonicalName('', path) || '/' };
}

/** Git takes a text for a path unless it has a colon before its first slash. */
export const isPlainPath = (text: string): boolean => !/^[^/]*:/.test(text);

/**
 * Reads a remote as git would, and refuses what git, curl and ssh might read in different ways.
 * `bareHost` admits `host:path` without a user, which is common in config but a typing slip in a parameter.
 */
export function parseRemote(input: string, { bareHost = false } = {}): RemoteUrl {
  const text = input.trim();
  if (text.length > MAX_LENGTH) throw invalid(`is longer than ${MAX_LENGTH} characters.`);
  if (redact(text) !== text) throw holdsCredential();
  if (UNSEEN.test(text)) throw invalid('holds a control or invisible character.');

  const parts = (WITH_SCHEME.exec(text) ?? SCP_FORM.exec(text))?.groups;
  if (!parts || (!parts.scheme && (text.includes('://') || !(parts.user || bareHost)))) {
    throw invalid(`is not that of a git remote. ${FORMS}`);
  }
  const { scheme = 'ssh', head = '', user, host: hostText = '', tail, port, path: pathText = '' } = parts;
  const transport = Object.hasOwn(TRANSPORTS, scheme.toLowerCase()) && TRANSPORTS[scheme.toLowerCase()];
  if (!transport) throw invalid(`has a scheme that is not supported. ${FORMS}`);
  // Git decodes a URL, but passes on the path of the scp form as it is.
  const path = parts.scheme ? percentDecode(pathText) : pathText;
  const start = parts.scheme ? scheme.toLowerCase() + head.slice(scheme.length) : head;
  if (user?.includes(':')) throw holdsCredential();
  // Git looks for `@[` anywhere in the text, and takes what follows for the host.
  if (UNSEEN.test(path) || path.includes('@[')) throw invalid('has a path with characters that are not allowed.');

  if (transport === 'file') {
    const isLocal = user === undefined && port === undefined && /^(?:localhost)?$/i.test(hostText);
    if (!isLocal || !path) throw invalid('of a folder needs three slashes and a full path: file:///path/to/repo.');
    return folderRemote(path, `file://${pathText}`);
  }

  const isHttp = transport === 'http' || transport === 'https';
  const userName = isHttp ? /^[\w.~+%-]+$/ : /^[\w.+$][\w.+$@~-]*$/;
  if (user !== undefined && (transport === 'git' || !userName.test(user))) throw invalid('has no valid user name.');
  if (port !== undefined && !(/^\d{1,5}$/.test(port) && Number(port) > 0 && Number(port) < 65536)) {
    throw invalid('has no valid port. With a scheme, a slash comes between the host and the path.');
  }
  const host = asciiHost(hostText);
  if (isHttp && /[\s?#\\]/.test(pathText)) throw invalid('holds a query, a fragment, a space or a backslash.');
  if (!isHttp && (!path || path.startsWith('-'))) throw invalid('has no valid path after its host.');
  // The case of an ssh host stays, since `Host` lines in ssh's config are matched against it.
  const shownHost = hostText.toLowerCase() === host ? hostText : host;
  return { url: start + shownHost + tail, transport, host, path, canonical: canonicalName(host, path) };
}
