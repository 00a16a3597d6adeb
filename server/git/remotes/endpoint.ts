import { pathToFileURL } from 'node:url';
import { ToolError } from '../../errors';
import { redact } from '../../redact';
import type { GitConfig } from '../config';
import { absoluteFrom, isWithin, realPath } from '../files';
import type { Workspace } from '../workspace';
import { type Folder, findFolder } from './folder';
import { folderRemote, isPlainPath, parseRemote, type RemoteUrl } from './url';

/** Where a transfer really goes. */
export interface Endpoint {
  remote: RemoteUrl;
  /** What git is given. Unlike `remote.url` it may hold a credential from git's config, so it is never shown. */
  address: string;
  folder?: Folder;
  /** A path outside the workspace that a `file://` remote leads to. */
  outside?: string;
}

export interface Confines {
  workspace: Workspace;
  dataDir: string;
}

/** Applies the longest matching `url.<base>.insteadOf`, as git does. Undefined if none matches. */
export function rewrite(config: GitConfig, url: string, key: 'insteadOf' | 'pushInsteadOf'): string | undefined {
  const [rule] = config
    .subsections('url')
    .flatMap((base) => config.getAll(`url.${base}.${key}`).map((prefix) => ({ base, prefix })))
    .filter(({ prefix }) => url.startsWith(prefix))
    .sort((a, b) => b.prefix.length - a.prefix.length);
  return rule && rule.base + url.slice(rule.prefix.length);
}

function folderEndpoint(path: string, { workspace, dataDir }: Confines): Endpoint {
  // An agent in a container writes its own paths into a config, and the server writes the server's.
  const real = workspace.contains(realPath(path)) ? realPath(path) : workspace.translate(path);
  const folder = findFolder(real);
  const reaches = folder?.reaches ?? [real];
  if (reaches.some((place) => isWithin(dataDir, place))) {
    throw new ToolError('outside-workspace', `${path} leads into the server's data folder, which no call may reach.`);
  }
  const remote = folderRemote(folder?.commonDir.replace(/\/\.git$/, '') ?? real);
  const address = pathToFileURL(folder?.gitDir ?? real).href;
  return { remote, address, folder, outside: reaches.find((place) => !workspace.contains(place)) };
}

/** For a URL that git's config has or has rewritten. A relative path starts at `base`. */
export function resolveEndpoint(text: string, base: string, confines: Confines): Endpoint {
  if (isPlainPath(text)) return folderEndpoint(absoluteFrom(base, text), confines);
  // Only what git too would take for the user and password, which ends before the first slash.
  const [, scheme = '', credential = ''] = (redact(text) !== text && /^(https?:\/\/)([^/?#@\s]*@)/.exec(text)) || [];
  const remote = parseRemote(scheme + text.slice(scheme.length + credential.length), { bareHost: true });
  if (remote.transport === 'file') return folderEndpoint(remote.path, confines);
  return { remote, address: scheme + credential + remote.url.slice(scheme.length) };
}
