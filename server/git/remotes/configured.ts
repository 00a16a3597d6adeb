import { ToolError } from '../../errors';
import { redact } from '../../redact';
import { type GitConfig, isTrue } from '../config';
import { BRANCHES, isValidRefName, REMOTES } from '../ref-names';
import type { Repository } from '../repository';
import { type Confines, type Endpoint, resolveEndpoint, rewrite } from './endpoint';

type Context = Confines & { repo: Repository };

/** `.` names the repository itself, which is no remote. */
export function upstreamRemote(repo: Repository, branch: string | null): string | undefined {
  const name = branch ? repo.config.get(`branch.${branch}.remote`) : undefined;
  return name === '.' ? undefined : name;
}

/** The remotes that a partial clone asks for an object that it lacks. */
export function promisorsOf(config: GitConfig): string[] {
  const promises = (name: string) =>
    config.getAll(`remote.${name}.promisor`).some(isTrue) ||
    config.get(`remote.${name}.partialCloneFilter`) !== undefined;
  return [...new Set([...config.subsections('remote').filter(promises), ...config.getAll('extensions.partialClone')])];
}

/** Makes the branch track the remote's branch of the same name. */
export async function setUpstream(repo: Repository, branch: string, remote: string): Promise<void> {
  await repo.editConfig(['--replace-all', '--', `branch.${branch}.remote`, remote]);
  await repo.editConfig(['--replace-all', '--', `branch.${branch}.merge`, BRANCHES + branch]);
}

/** The remote that was asked for, else the branch's upstream's, else origin. */
export function chooseRemote(repo: Repository, asked: string | undefined, branch: string | null): string {
  const name = asked ?? upstreamRemote(repo, branch) ?? 'origin';
  const known = repo.config
    .subsections('remote')
    .filter((each) => repo.config.get(`remote.${each}.url`) && !each.startsWith('-') && isValidRefName(REMOTES + each));
  if (known.includes(name)) return name;
  const advice = known.length ? `Use one of: ${known.join(', ')}.` : 'This repository has no remotes.';
  throw new ToolError('remote-not-found', `There is no remote named ${redact(name)}. ${advice}`);
}

function urlsOf(repo: Repository, key: string): string[] {
  const urls = repo.config.getAll(key);
  // To newer git an empty value clears the list, and to older git it is a URL.
  if (urls.includes('')) throw new ToolError('git-error', `${key} has an empty value in git's config. Remove it.`);
  return urls;
}

function endpointOf(context: Context, name: string, url: string): Endpoint {
  try {
    return resolveEndpoint(url, context.repo.top, context);
  } catch (error) {
    if (!(error instanceof ToolError && error.code === 'invalid-url')) throw error;
    throw new ToolError('git-error', `The remote ${name} cannot be used. ${error.message}`);
  }
}

/** `written` is the URL as the config has it. */
export function fetchEndpoint(context: Context, name: string): Endpoint & { written: string } {
  const [written = ''] = urlsOf(context.repo, `remote.${name}.url`);
  return { ...endpointOf(context, name, rewrite(context.repo.config, written, 'insteadOf') ?? written), written };
}

/** Git pushes to every `pushurl`, else to every `url` that `pushInsteadOf` rewrites, else to every `url`. */
export function pushEndpoints(context: Context, name: string): Endpoint[] {
  const { repo } = context;
  const plain = (url: string) => rewrite(repo.config, url, 'insteadOf') ?? url;
  const urls = urlsOf(repo, `remote.${name}.url`);
  const choices = [
    urlsOf(repo, `remote.${name}.pushurl`).map(plain),
    urls.flatMap((url) => rewrite(repo.config, url, 'pushInsteadOf') ?? []),
    urls.map(plain),
  ];
  return [...new Set(choices.find((each) => each.length))].map((url) => endpointOf(context, name, url));
}
