import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';

const FOR_NODE: BuildOptions = { bundle: true, format: 'esm', platform: 'node', target: 'node20', logLevel: 'warning' };

/** Prisma's adapter imports this client, but `sqlite-adapter.ts` replaces the one method that uses it. */
const withoutLibsqlClient: Plugin = {
  name: 'without-libsql-client',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^@libsql\/client$/ }, ({ path }) => ({ path, namespace: 'unused' }));
    onLoad({ filter: /./, namespace: 'unused' }, () => ({ contents: 'export const createClient = undefined;' }));
  },
};

/** Prisma ships its query compiler as megabytes of base64 in a script, which Node would parse and keep at each start. */
const wasmAsFile: Plugin = {
  name: 'wasm-as-file',
  setup: ({ onLoad }) =>
    onLoad({ filter: /\.wasm-base64\.mjs$/ }, async ({ path }) => {
      const name = basename(path).replace('-base64.mjs', '');
      writeFileSync(`dist/${name}`, (await import(path)).wasm, 'base64');
      const contents = `import fs from 'node:fs'; export const wasm = fs.readFileSync(new URL('${name}', import.meta.url));`;
      return { contents };
    }),
};

// Bundled, the server starts without resolving thousands of files; split, each command loads only what it uses.
const buildProgram = () =>
  build({
    ...FOR_NODE,
    entryPoints: { countersign: 'server/cli/main.ts', 'helper-main': 'server/git/helper-main.ts' },
    outdir: 'dist',
    splitting: true,
    // Less to parse and to keep. Names stay, for stack traces.
    minifyWhitespace: true,
    lineLimit: 200,
    external: ['libsql', 'pg-native'],
    // Its main file requires its parts in a way that no bundler can follow.
    alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
    plugins: [withoutLibsqlClient, wasmAsFile],
    // Bundled CommonJS packages still call require() for Node's own modules.
    banner: {
      js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
    },
  });

const mainProgramOutside: Plugin = {
  name: 'main-program-outside',
  setup: ({ onResolve }) => onResolve({ filter: /^\.\/main$/ }, () => ({ path: './countersign.js', external: true })),
};

const buildBin = () =>
  build({
    ...FOR_NODE,
    entryPoints: ['server/cli/bin.ts'],
    outfile: 'dist/countersign.cjs',
    format: 'cjs',
    plugins: [mainProgramOutside],
  });

async function buildClient() {
  await build({ ...FOR_NODE, entryPoints: ['client/index.ts'], outdir: 'dist/client' });
  execFileSync('node_modules/.bin/tsc', ['--project', 'client'], { stdio: 'inherit' });
  // A project that resolves modules as Node does needs the extensions that our sources leave out.
  for (const name of readdirSync('dist/client').filter((name) => name.endsWith('.d.ts'))) {
    const file = `dist/client/${name}`;
    writeFileSync(file, readFileSync(file, 'utf8').replace(/(from '\.\/[\w-]+)'/g, "$1.js'"));
  }
}

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
await Promise.all([buildProgram(), buildBin(), buildClient()]);
