import { expect, test } from 'vitest';
import { findObstacles } from './obstacles';
import { readHead, readRef, updateRef } from './refs';
import { resolveRevision } from './revisions';
import { createSandbox } from './testing/sandbox';

test('refs and reflogs land in the real repository, from a linked worktree too', async () => {
  const box = await createSandbox();
  const main = box.repository('git worktree add -q --detach ../linked');
  for (const [top, name] of [
    [main.path, 'a'],
    [`${box.workspace}/linked`, 'b'],
  ]) {
    const repo = await box.open(top);
    const { commit } = (await resolveRevision(repo, 'v1'))!;
    await updateRef(repo, { ref: `refs/heads/${name}`, from: null, to: commit, reason: 'made' });
    expect(main.sh(`git reflog --format='%H %gs' ${name}`)).toBe(`${commit} made`);
    expect(await readRef(repo, `refs/heads/${name}`)).toBe(commit);
    const obstacles = await findObstacles(repo, (await readHead(repo)).commit, commit);
    expect(obstacles.changes.map(({ path }) => path)).toEqual(['g']);
  }
});
