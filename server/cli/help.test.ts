import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { afterAll, expect, test } from 'vitest';
import { packagePath } from '../package-root';
import { BIN, createProduct } from '../testing/product';

const product = createProduct();
afterAll(() => product.remove());

test('every command says what it does, and is in the manual', async () => {
  const [, listing] = (await product.cli('--help')).split('Commands:\n');
  const commands = listing.match(/^ {2}\S.*/gm)!.filter((line) => !line.startsWith('  help'));
  const manual = readFileSync(packagePath('docs/cli.md'), 'utf8');
  expect(commands.length).toBeGreaterThan(10);
  for (const line of commands) {
    expect(line).toMatch(/\S {2,}[A-Z]\w+ /);
    expect(manual).toContain(`\`${line.trim().split(' ')[0]}`);
  }
});

test('a command whose reader has gone does its work and prints no stack', async () => {
  const command = spawn(process.execPath, [BIN, 'agent', 'add', 'builder'], { env: product.env });
  command.stdout.destroy();
  expect(await text(command.stderr)).not.toContain('EPIPE');
  expect(await product.cli('agent', 'list')).toContain('builder');
});
