import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

/** Top to bottom. A part imports only from its own row and the rows below it. */
const LAYERS = [
  ['cli'],
  ['server', 'backup'],
  ['api'],
  ['notify', 'hosts'],
  ['calls', 'storage'],
  ['rules'],
  ['tools', 'auth'],
  ['audit'],
  ['git', 'db'],
  ['settings', 'count', 'errors', 'json', 'limits', 'logger', 'package-root', 'redact', 'repeat', 'teardown'],
];

const IMPORT = /(?:\b(?:import|export)(\s+type)?\s[^;']*?\bfrom\s+|\bimport\(?\s*)'(\.[^']+)'/g;

const layerOf = (file: string) =>
  LAYERS.findIndex((parts) => parts.includes(path.parse(file.split('/')[1] ?? '').name));

/** Why `file` may not import `target`; undefined if it may. Both are relative to the project. */
export function faultOf(file: string, target: string, typesOnly: boolean): string | undefined {
  const [from, to] = [file, target].map((name) => name.split('/')[0]);
  if (from === 'app' && to === 'server') return typesOnly ? undefined : 'the console takes only types from the server';
  if (from === 'server' && to === 'server') {
    if (layerOf(file) < 0 || layerOf(target) < 0) return 'give the new part a layer in scripts/import-direction.ts';
    if (file.startsWith('server/tools/') && /^server\/(db|audit|auth)\//.test(target))
      return 'tools know nothing of the database';
    return layerOf(target) < layerOf(file) ? 'imports point down' : undefined;
  }
  const isAllowed = from === to || (from === 'server' && (to === 'client' || to === 'package.json'));
  return isAllowed ? undefined : `${from} cannot import ${to}`;
}

export function importFaults(): string[] {
  const files = ['app', 'client', 'server']
    .flatMap((folder) => readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => `${folder}/${name}`))
    .filter((file) => /\.tsx?$/.test(file) && !/\.test\.|\/(testing|generated)\//.test(file));
  return files.flatMap((file) =>
    [...readFileSync(file, 'utf8').matchAll(IMPORT)].flatMap(([, type, specifier = '']) => {
      const fault = faultOf(file, path.join(path.dirname(file), specifier), type !== undefined);
      return fault ? [`${file} imports ${specifier}: ${fault}`] : [];
    }),
  );
}
