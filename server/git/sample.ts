import type { Git } from './runner';

const COMMITS: [message: string, path: string, content: string][] = [
  ['Start the project', 'README.md', '# Hello\n\nA small project to try Countersign on.\n'],
  ['Add a greeting', 'hello.js', "export const greet = () => 'Hello, world';\n"],
  ['Greet people by name', 'hello.js', "export const greet = (name = 'world') => 'Hello, ' + name;\n"],
];

const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;

/** A bare repository with a short history on `main`. */
export async function createSampleRepository(git: Git, folder: string): Promise<void> {
  const committer = `Countersign <sample@example.com> ${Math.floor(Date.now() / 1000)} +0000`;
  const stream = COMMITS.map(
    ([message, path, content]) =>
      `commit refs/heads/main\ncommitter ${committer}\n${data(message)}M 644 inline ${path}\n${data(content)}`,
  );
  await git(['init', '--quiet', '--bare', '--initial-branch=main', '--', folder]);
  await git(['fast-import', '--quiet'], { input: stream.join(''), env: { GIT_DIR: folder } });
}
