import { existsSync, readdirSync, readFileSync } from 'node:fs';
import type { SchemaEngine } from '@prisma/schema-engine-wasm';
import { type Provider, readModels, withProvider } from './models';

export const MIGRATIONS = 'prisma/migrations';
export const SNAPSHOT = 'models.prisma';

/** The package's entry imports its WebAssembly as a module, which Node 20 cannot do. */
async function loadEngine(): Promise<typeof SchemaEngine> {
  const glue = await import('@prisma/schema-engine-wasm/schema_engine_bg');
  const bytes = readFileSync('node_modules/@prisma/schema-engine-wasm/schema_engine_bg.wasm');
  const { instance } = await WebAssembly.instantiate(bytes, {
    './schema_engine_bg.js': glue as WebAssembly.ModuleImports,
  });
  const bindings = glue as unknown as { __wbg_set_wasm(exports: unknown): void; SchemaEngine: typeof SchemaEngine };
  bindings.__wbg_set_wasm(instance.exports);
  (instance.exports.__wbindgen_start as () => void)();
  return bindings.SchemaEngine;
}

const engine = await loadEngine();

/** Diffing two texts needs no database, but the engine will not start without something shaped like one. */
function offlineAdapter(provider: Provider) {
  const ok = (value: unknown) => ({ ok: true, value, map: (next: (value: unknown) => unknown) => ok(next(value)) });
  const identity = { provider: provider === 'sqlite' ? 'sqlite' : 'postgres', adapterName: 'offline' };
  const connection = {
    ...identity,
    queryRaw: async () => ok({ columnNames: [], columnTypes: [], rows: [] }),
    executeRaw: async () => ok(0),
    executeScript: async () => ok(undefined),
    startTransaction: async () => ok(undefined),
    getConnectionInfo: () => ok({ supportsRelationJoins: false }),
    dispose: async () => ok(undefined),
  };
  const connect = async () => ok(connection);
  return { ...identity, connect, connectToShadowDb: connect };
}

function migratedModels(): string {
  const snapshots = readdirSync(MIGRATIONS).map((name) => `${MIGRATIONS}/${name}/${SNAPSHOT}`);
  const latest = snapshots.filter(existsSync).sort().at(-1);
  return latest ? readFileSync(latest, 'utf8') : '';
}

/** The SQL that takes a fully migrated database to the current models; null if there is no difference. */
export async function pendingSql(provider: Provider): Promise<string | null> {
  const target = (models: string) => ({
    tag: 'schemaDatamodel' as const,
    files: [{ path: 'schema.prisma', content: withProvider(provider, models) }],
  });
  const instance = await engine.new({ datamodels: undefined }, () => {}, offlineAdapter(provider));
  const { exitCode, stdout } = await instance.diff({
    from: target(migratedModels()),
    to: target(readModels()),
    script: true,
    exitCode: true,
    filters: { externalTables: [], externalEnums: [] },
  });
  return exitCode === 0 ? null : stdout;
}
