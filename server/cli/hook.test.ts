import fc from 'fast-check';
import { quote } from 'shell-quote';
import { afterAll, expect, test } from 'vitest';
import { createProduct } from '../testing/product';
import { commandsOf } from './hook/shell';
import { objectionTo } from './hook/verdict';

const ALIASES: Record<string, string> = { co: 'checkout', st: 'status -s', ship: '!git add . && git push', me: 'me' };
const objection = (script: string) => objectionTo(script, (verb) => ALIASES[verb] ?? '');

test.each([
  ['git push', 'git_push'],
  ['git -C ../app -c user.name=x --no-pager commit -m "a; b"', 'git_commit'],
  ['git --git-dir .git --work-tree=. add -A', 'git_add'],
  ['cd app && git checkout main', 'git_checkout'],
  ['cd app\ngit switch -c topic', 'git_branch, then git_checkout'],
  ['git checkout -- file', 'git_restore'],
  ['A=1 B="x y" /usr/bin/git pull', 'git_pull'],
  ['env -u X A=1 timeout 5 git fetch', 'git_fetch'],
  ['sudo -u git git push', 'git_push'],
  ['ls | xargs -n1 git add', 'git_add'],
  ['find . -name git -exec git add {} \\;', 'git_add'],
  ['(git stash; make) || true', 'git_stash'],
  ['if ! git merge topic; then exit 1; fi', 'git_merge'],
  ['for b in a b; do git branch -D $b; done', 'git_branch_delete'],
  ['case x in x) git push;; esac', 'git_push'],
  ['git branch topic origin/main', 'git_branch'],
  ['echo "done: $(git reset --hard)"', 'git_reset'],
  ['x=`git clone url`', 'git_clone'],
  [`bash -lc 'cd x; git push'`, 'git_push'],
  ['eval "git push"', 'git_push'],
  ['2>/dev/null git \\\n  push', 'git_push'],
  [`\\git "pu"'sh'`, 'git_push'],
  ["# don't\ngit push", 'git_push'],
  ["cat <<EOF\nit's\nEOF\ngit push", 'git_push'],
  [`git commit -m "$(cat <<'EOF'\nIt's "fine" :)\nEOF\n)" && git push`, 'git_push'],
  ['bash <<EOF\ngit push\nEOF', 'git_push'],
  ['git co main', 'git_checkout'],
  ['git ship', 'git_push'],
  ['git rm file', 'git_add'],
  ['git rebase main', 'no tool'],
  ['git tag v2', 'no tool'],
  ['git clean -fdx', 'no tool'],
  ['git remote set-url origin x', 'no tool'],
  ['git config core.hooksPath x', 'no tool'],
])('%j is refused, naming %s', (script, advice) => {
  expect(objection(script)).toContain(advice);
});

test.each([
  'git status && git diff HEAD~1 | head',
  'git -C push log --grep commit',
  'git branch',
  'git branch -avv 2>&1',
  'git branch --contains HEAD',
  'git branch --show-current > name',
  'git tag -l "v*"',
  'git stash list',
  'git remote -v',
  'git config --global user.name',
  'git clean -nd',
  'git push --help',
  'git --version',
  'git st',
  'git me',
  'echo git push',
  'grep -r "git push" . # git commit',
  "echo '$(git push)'",
  'cat > notes <<-"END"\ngit push\n\tEND',
  'legit push',
  'countersign call git_push',
  '',
])('%j passes', (script) => {
  expect(objection(script)).toBeUndefined();
});

test('quoted words come back as they were, and no text makes the reader fail', () => {
  const words = fc.array(
    fc.string().filter((word) => !word.includes('!')),
    { minLength: 1 },
  );
  fc.assert(
    fc.property(words, (given) => void expect(commandsOf(quote(given))).toEqual([given])),
    { seed: 1 },
  );
  const noise = fc.string({ unit: fc.constantFrom(...'git \n\f\'"`$(){}<>&|;#\\-'), maxLength: 60 });
  fc.assert(
    fc.property(noise, (text) => void expect(objection(`git push\n${text}`)).toContain('git_push')),
    { seed: 1, numRuns: 2000 },
  );
  expect(objection(`git push; ${'$('.repeat(100_000)}`)).toContain('git_push');
});

const product = createProduct();
afterAll(() => product.remove());

test("the command speaks Claude Code's hook protocol", async () => {
  const cwd = product.box.repository();
  product.box.sh('git config alias.ci commit', cwd);
  const run = (tool_input: object) =>
    product.run(['hook'], { input: JSON.stringify({ hook_event_name: 'PreToolUse', cwd, tool_input }) });
  expect(JSON.parse((await run({ command: 'git ci -m x' })).stdout).hookSpecificOutput).toEqual({
    hookEventName: 'PreToolUse',
    permissionDecision: 'deny',
    permissionDecisionReason: expect.stringContaining('git_commit'),
  });
  for (const input of [{ command: 'git status' }, { file_path: 'x' }])
    expect(await run(input)).toEqual({ code: 0, stdout: '', stderr: '' });
  // Exit code 2 would block the agent's command.
  expect(await product.run(['hook'], { input: 'git push' })).toMatchObject({ code: 1, stderr: /PreToolUse/ });
});
