import type { Repository } from './repository';
import { withSettings } from './staging/scratch';

export interface Person {
  name: string;
  email: string;
  date?: string;
}

export interface NewCommit {
  tree: string;
  parents: string[];
  message: string;
  author?: Person;
  sign?: boolean;
}

/** Where git has no identity, it gets the agent's. Git's more specific settings and variables still win. */
export function withIdentity(repo: Repository, agentName: string): Repository {
  const config = {
    'user.name': repo.config.get('user.name') || agentName,
    'user.email': repo.config.get('user.email') || `${agentName.replace(/[^\w.-]+/g, '-')}@countersign.invalid`,
  };
  return withSettings(repo, { config });
}

/** `commit-tree` does not read this setting. */
export const signsCommits = (repo: Repository): boolean => repo.config.getBoolean('commit.gpgSign') ?? false;

/** Makes the object and moves no ref. */
export async function createCommit(repo: Repository, { tree, parents, message, author, sign }: NewCommit) {
  const env = author && {
    GIT_AUTHOR_NAME: author.name,
    GIT_AUTHOR_EMAIL: author.email,
    ...(author.date && { GIT_AUTHOR_DATE: author.date }),
  };
  const options = [...parents.flatMap((parent) => ['-p', parent]), sign ? '-S' : '--no-gpg-sign'];
  return (await repo.git(['commit-tree', ...options, tree], { input: `${message}\n`, env })).stdout.trim();
}

export async function authorOf(repo: Repository, commit: string): Promise<Person> {
  const { stdout } = await repo.git(['rev-list', '-1', '--no-commit-header', '--format=%an%n%ae%n%aI', commit, '--']);
  const [name = '', email = '', date] = stdout.split('\n');
  return { name, email, date };
}

/** Whether the commit has exactly this tree and these parents. */
export async function isCommitOf(
  repo: Repository,
  commit: string,
  { tree, parents }: Pick<NewCommit, 'tree' | 'parents'>,
) {
  const wanted = [tree, ...parents, undefined];
  const found = await repo.lookUp(wanted.map((_id, at) => `${commit}^${at || '{tree}'}`));
  return wanted.every((id, at) => found[at]?.id === id);
}
