import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findObstacles } from './obstacles';
import { indexPathOf, loadIndex } from './staging/read-index';
import { sharedSandbox } from './testing/sandbox';

const box = await sharedSandbox();
const indexOf = (repo) => loadIndex(repo, indexPathOf(repo)).entries;

/** `put` makes room for a file or link, whatever is at its path or its parents'. */
const PUT = `put() { [ -d "\${1%/*}" -a ! -L "\${1%/*}" ] || rm -f "\${1%/*}"; mkdir -p "$(dirname "$1")"; rm -rf "$1"
  if [ $2 = link ]; then ln -s "$3" "$1"; else echo "$3" >"$1"; fi; }`;
const path = fc.constantFrom('a', 'b', 'a/x', 'b/x', 'a/ignored', 'ignored', 'ignored/x');
const put = (content: string) =>
  fc
    .tuple(path, fc.constantFrom('file', 'file', 'link'), fc.nat(1))
    .map(([at, kind, n]) => `put ${at} ${kind} ${content}${n}`);
const remove = path.map((at) => `rm -rf ${at} 2>/dev/null || true`);
const steps = (step: fc.Arbitrary<string>, maxLength: number) =>
  fc.array(step, { minLength: 1, maxLength }).map((list) => list.join('\n'));
const scenario = fc.record({
  from: steps(put('committed'), 3),
  to: steps(fc.oneof(put('committed'), remove), 2),
  local: steps(
    fc.oneof(
      put('MINE'),
      put('MINE'),
      remove,
      fc.constant('git add -A'),
      path.map((at) => `git rm -rq --cached ${at} || true`),
    ),
    2,
  ),
});

const MY_WORK = `{ grep -rl MINE --exclude-dir=.git .; find . -type l -exec readlink {} + | grep MINE; git ls-files -s | while read -r _ id _ name; do git cat-file blob $id | grep -q MINE && echo staged $name; done; true; } | sort`;

test('a switch with no obstacles succeeds and loses nothing', async () => {
  const { path: top, sh } = box.emptyRepository(
    'echo ignored >.git/info/exclude; git commit -q --allow-empty -m start; git tag start',
  );
  const repo = await box.open(top, 'plan');
  const commit = 'git add -Af; git commit -q --allow-empty -m step; git rev-parse HEAD';
  const seen = new Set<string>();
  const property = fc.asyncProperty(scenario, async ({ from, to, local }) => {
    const [fromId, toId, ...mine] = sh(`${PUT}; git checkout -qf start; git clean -qfdx
      ${from}; ${commit}; ${to}; ${commit}; git checkout -q HEAD~1; ${local}; ${MY_WORK}`).split('\n');
    const { edited, untracked } = await findObstacles(repo, fromId, toId);
    expect(await findObstacles(repo, fromId, toId, indexOf(repo))).toMatchObject({ edited, untracked });
    const [outcome, ...left] = sh(
      `git switch -q --no-overwrite-ignore --detach ${toId} && echo switched || echo refused; ${MY_WORK}`,
    ).split('\n');
    const isClear = edited.length + untracked.length === 0;
    if (isClear) expect({ outcome, left }).toEqual({ outcome: 'switched', left: mine });
    seen.add(isClear ? 'clear' : `obstructed and ${outcome}`);
  });
  await fc.assert(property, { seed: 1, numRuns: 50, endOnFailure: true });
  expect([...seen]).toEqual(expect.arrayContaining(['clear', 'obstructed and refused']));
});

test.each([
  ['nothing', '', []],
  ['an edit of the same length', 'echo b >changed', ['changed']],
  ['a new mode', 'chmod +x changed', ['changed']],
  ['a staged edit that was taken back on disk', 'echo b >changed; git add changed; echo a >changed', ['changed']],
  ['a staged file where a folder must go', 'echo MINE >new; git add new; rm new', ['new']],
])('with the index at hand, %s is seen to be in the way', async (_name, local, inTheWay) => {
  const { path: top, sh } = box.repository(`echo a >changed; git add .; git commit -qm base; git switch -qc other
    mkdir new; touch new/a; echo c >changed; git add .; git commit -qm other; git switch -q main; echo MINE >docs/d; ${local}`);
  const [from, to] = sh('git rev-parse main other').split('\n');
  const repo = await box.open(top, 'plan');
  const { edited, status } = await findObstacles(repo, from, to, indexOf(repo));
  expect(edited).toEqual(inTheWay);
  // Only a status of the whole tree finds the unrelated edit.
  expect(status.tracked.some(({ path }) => path === 'docs/d')).toBe(inTheWay.length > 0);
});
