import { createHash } from 'node:crypto';
import { ToolError } from '../errors';
import type { Repository } from './repository';

// Git reads whatever is stored under an id without hashing it, and an agent can store anything there.

const MAX_OBJECT_BYTES = 16 * 1024 * 1024;

export const idOfObject = ({ zeroId }: Repository, type: string, content: Buffer): string =>
  createHash(zeroId.length === 40 ? 'sha1' : 'sha256')
    .update(`${type} ${content.length}\0`)
    .update(content)
    .digest('hex');

export const forgedObject = (detail: string): ToolError =>
  new ToolError(
    'unsafe-repo',
    `This repository holds a damaged or forged object: ${detail}. Check it with \`git fsck\`.`,
  );

/** Hands over each of the objects that exists, once its content is known to match its id. */
export async function readObjects(
  repo: Repository,
  ids: string[],
  visit: (id: string, content: Buffer) => void,
): Promise<void> {
  if (!ids.length) return;
  let rest: Buffer = Buffer.alloc(0);
  function onStdout(chunk: Buffer) {
    rest = Buffer.concat([rest, chunk]);
    for (let start = rest.indexOf('\n') + 1; start > 0; start = rest.indexOf('\n') + 1) {
      const [id = '', type = '', size] = rest.toString('latin1', 0, start - 1).split(' ');
      if (Number(size) > MAX_OBJECT_BYTES) throw new ToolError('git-error', `The ${type} ${id} is too large to check.`);
      const end = size ? start + Number(size) : start - 1;
      if (end >= rest.length) return;
      const content = rest.subarray(start, end);
      if (size && idOfObject(repo, type, content) !== id) throw forgedObject(id);
      if (size) visit(id, content);
      rest = rest.subarray(end + 1);
    }
  }
  await repo.git(['cat-file', '--batch'], { input: `${ids.join('\n')}\n`, onStdout });
}

/** The parents that each commit really has, whatever a shallow file says. */
export async function readParents(repo: Repository, commits: string[]): Promise<Map<string, string[]>> {
  const parents = new Map<string, string[]>();
  await readObjects(repo, commits, (id, content) => {
    const lines = /^tree \w+\n((?:parent \w+\n)*)/.exec(content.toString('latin1'))?.[1];
    parents.set(id, lines?.match(/\w{40,}/g) ?? []);
  });
  return parents;
}
