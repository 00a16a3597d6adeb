// Installs and builds whatever is missing or older than its inputs. It runs before anything is installed.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const SOURCES = ['app', 'client', 'server', 'prisma', 'scripts', 'package-lock.json', 'next.config.mjs'];

const changedAt = (path) => (existsSync(path) ? statSync(path).mtimeMs : 0);
const withContents = (path) =>
  statSync(path).isDirectory() ? readdirSync(path, { recursive: true }).map((name) => join(path, name)) : [path];
const npm = (...args) => execFileSync('npm', args, { stdio: 'inherit' });

if (
  changedAt('package-lock.json') > changedAt('node_modules/.package-lock.json') ||
  !existsSync('node_modules/esbuild')
) {
  npm('ci', '--include=dev', '--ignore-scripts');
}
const builtAt = Math.min(changedAt('dist/countersign.cjs'), changedAt('out/404.html'));
if (SOURCES.flatMap(withContents).some((path) => changedAt(path) > builtAt)) npm('run', 'build');
