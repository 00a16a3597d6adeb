import { execFileSync } from 'node:child_process';
import path from 'node:path';
import type { Sandbox } from '../../server/testing/sandbox';

export interface Shape {
  files: number;
  commits: number;
  refs: number;
}

export const SMALL: Shape = { files: 200, commits: 200, refs: 10 };

export const fileAt = (index: number): string => `src/part-${Math.floor(index / 100)}/file-${index}.ts`;

export const sourceText = (seed: string | number, lines = 20): string =>
  Array.from({ length: lines }, (_, line) => `export const value${line} = compute(${line}, '${seed}');\n`).join('');

const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;

/** A packed repository with main checked out, made through fast-import. */
export function makeRepository(box: Sandbox, name: string, { files, commits, refs }: Shape): string {
  const change = (index: number, seed: string | number) =>
    `M 100644 inline ${fileAt(index)}\n${data(sourceText(seed))}`;
  const commit = (number: number, changes: string) =>
    `commit refs/heads/main\nmark :${number}\ncommitter Test <test@example.com> ${1.6e9 + number * 60} +0000\n${data(`Change ${number}`)}${changes}`;
  const stream = [
    commit(1, Array.from({ length: files }, (_, index) => change(index, index)).join('')),
    ...Array.from({ length: commits - 1 }, (_, index) =>
      commit(index + 2, change((index * 7919) % files, `edit ${index}`)),
    ),
    ...Array.from(
      { length: refs },
      (_, index) => `reset refs/heads/topic/${index}\nfrom :${commits - (index % commits)}\n`,
    ),
  ];
  const repo = path.join(box.workspace, name);
  box.sh(`git init -q ${name}`);
  execFileSync('git', ['fast-import', '--quiet'], { cwd: repo, env: box.env, input: stream.join('') });
  box.sh(
    'git config gc.auto 0; git pack-refs --all; git reset -q --hard; sleep 1; git update-index -q --refresh',
    repo,
  );
  return repo;
}
