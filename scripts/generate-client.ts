import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { PROVIDERS, readModels, withProvider } from './models';

const FOLDER = 'server/db/generated';

mkdirSync(FOLDER, { recursive: true });
for (const provider of PROVIDERS) {
  const schemaFile = `${FOLDER}/${provider}.prisma`;
  const generator = `generator client {
  provider = "prisma-client"
  output = "./${provider}"
  compilerBuild = "small"
  moduleFormat = "esm"
  importFileExtension = ""
}
`;
  writeFileSync(schemaFile, generator + withProvider(provider, readModels()));
  execFileSync(process.execPath, ['node_modules/prisma/build/index.js', 'generate', '--schema', schemaFile], {
    // Prisma would download a schema engine that generating never runs; any existing file stands in for it.
    env: { ...process.env, PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: '1' },
  });
}
