import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { replaceFile } from './settings-file';

/** In the user's state folder: many people keep their clients' settings and ~/.config in a repository. */
export const tokenFileOf = (client: string): string =>
  path.join(process.env.XDG_STATE_HOME || path.join(os.homedir(), '.local/state'), 'countersign/tokens', client);

export const savedToken = (file: string): string => (existsSync(file) ? readFileSync(file, 'utf8').trim() : '');

export function saveToken(file: string, token: string): void {
  const folder = path.dirname(file);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // For a home folder that is itself a repository.
  writeFileSync(path.join(folder, '.gitignore'), '*\n');
  replaceFile(file, `${token}\n`);
}
