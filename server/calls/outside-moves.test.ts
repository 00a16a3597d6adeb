import { expect, test, vi } from 'vitest';
import { startTestServer } from '../testing/server';
import { lookAtRepositories } from './outside-moves';

async function watched() {
  const server = await startTestServer();
  await server.admin.ok('POST', '/rules', { effect: 'allow' });
  const run = async (tool: string, params = {}, rest = {}) => {
    const submitted = await server.agent.submit(tool, params, rest);
    const call = submitted.status === 'pending' ? await server.admin.approve(submitted) : submitted;
    expect([call.status, call.error]).toEqual(['succeeded', null]);
    return call;
  };
  const moves = async () => {
    const { items } = await server.admin.trpc.repositories.list.query();
    return items.find(({ path }) => path === server.repo).outsideMoves.map(({ at, ...move }) => move);
  };
  await run('git_status');
  expect(await moves()).toEqual([]);
  return { server, ...server, run, moves, tip: (name = 'main') => server.git(`rev-parse ${name}`) };
}

test('a branch that moves, appears or goes with no call is recorded once, without anyone asking', async () => {
  const { admin, git, moves, run, tip } = await watched();
  await run('git_branch', { name: 'deep/old' });
  const before = tip();
  git('commit -q --allow-empty -m around; git branch deep/er/new; git branch -qD deep/old');
  await vi.waitFor(
    async () => expect((await admin.request('GET', '/audit/export')).text).toContain('repository.moved-outside'),
    10_000,
  );
  const expected = [
    { branch: 'main', from: before, to: tip() },
    { branch: 'deep/er/new', from: null, to: tip() },
    { branch: 'deep/old', from: before, to: null },
  ];
  expect(await moves()).toEqual(expect.arrayContaining(expected));
  git('pack-refs --all');
  expect(await moves()).toHaveLength(3);
});

test('a move made while the server was down is found', async () => {
  const { git, moves, restart, run, tip } = await watched();
  await run('git_branch', { name: 'gated' });
  const before = tip();
  await restart(() => git('reset -q --hard v1'));
  expect(await moves()).toEqual([{ branch: 'main', from: before, to: tip() }]);
});

test('a host that is renamed keeps track of its repositories', async () => {
  const { git, moves, restart, settings } = await watched();
  await restart(() => {
    git('branch around');
    settings.nodeName = 'renamed';
  });
  expect(await moves()).toMatchObject([{ branch: 'around' }]);
});

test('a move is found even when a call moves the branch straight back', async () => {
  const { git, moves, run, tip } = await watched();
  const before = tip();
  git('commit -q --allow-empty -m around');
  const around = tip();
  await run('git_reset', { mode: 'soft', ref: before });
  expect(await moves()).toEqual([{ branch: 'main', from: before, to: around }]);
});

test("the gate's own calls raise no alarm, however they interleave with looking", async () => {
  const { admin, box, git, moves, repo, run } = await watched();
  git(`clone -q --bare . ../origin.git; git remote add origin file://${box.workspace}/origin.git`);
  box.sh(
    'git clone -q origin.git other; cd other; git commit -q --allow-empty -m theirs; git push -q origin main main:theirs',
  );
  let isDone = false;
  const looking = (async () => {
    while (!isDone) await moves();
  })();
  try {
    await run('git_pull', { remote: 'origin', branch: 'main' });
    await run('git_fetch');
    await run('git_branch', { name: 'side' });
    git('worktree add -q ../linked side');
    for (const folder of [repo, `${box.workspace}/linked`]) {
      box.sh('echo new >"$(basename "$PWD")"', folder);
      await run('git_add', { paths: ['.'] }, { repo: folder });
      await run('git_commit', { message: 'gated' }, { repo: folder });
    }
    const merge = await run('git_merge', { branch: 'side' });
    expect((await admin.settled(await admin.ok('POST', `/calls/${merge.id}/undo`, {}))).status).toBe('succeeded');
    await run('git_push');
    await run('git_checkout', { ref: 'theirs' });
    await run('git_branch_delete', { name: 'main' });
  } finally {
    isDone = true;
    await looking;
  }
  expect(await moves()).toEqual([]);
});

test('a clone into the place of a removed repository starts afresh', async () => {
  const { box, git, moves, repo, run } = await watched();
  git('clone -q --bare . ../origin.git; git -C ../origin.git branch -m main trunk');
  box.sh('rm -rf app');
  await run('git_clone', { url: `file://${box.workspace}/origin.git`, path: repo });
  expect(await moves()).toEqual([]);
  git('branch around');
  expect(await moves()).toMatchObject([{ branch: 'around' }]);
});

test('no git runs for a repository in which nothing happens', async () => {
  const { server } = await watched();
  const stateOf = vi.spyOn(server.services.toolbox, 'stateOf');
  await vi.waitFor(async () => {
    stateOf.mockClear();
    for (let round = 0; round < 3; round++) await lookAtRepositories(server.services);
    expect(stateOf).not.toHaveBeenCalled();
  }, 5000);
});
