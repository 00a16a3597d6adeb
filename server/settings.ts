import { mkdirSync, mkdtempSync, realpathSync, rmdirSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import envPaths from 'env-paths';
import { z } from 'zod';
import { messageOf, SetupError } from './errors';
import { limitsSchema } from './limits';

const folder = z.string().transform((given) => path.resolve(given));

/** Where the data is. Every command that opens it takes these. */
export const storageSchema = z.object({
  data: folder
    .default(() => envPaths('countersign', { suffix: '' }).data)
    .describe('folder for the database, keys and undo data'),
  databaseUrl: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'must start with postgresql://; leave it unset for SQLite')
    .optional()
    .describe('a PostgreSQL database to use instead of SQLite (also DATABASE_URL)'),
  signingKey: folder.optional().describe('PEM file of the key that signs the audit log (default: in the data folder)'),
});
export type StorageSettings = z.infer<typeof storageSchema>;

/** Each key is a flag of `serve` and a variable: `publicUrl` is `--public-url` and `COUNTERSIGN_PUBLIC_URL`. */
export const settingsSchema = z.object({
  port: z.coerce.number().int().min(0).max(65535).default(4180).describe('port to listen on'),
  host: z.string().default('127.0.0.1').describe('address to listen on'),
  workspace: z
    .array(folder)
    .default(() => [path.join(os.homedir(), 'countersign-workspace')])
    .describe('a folder whose repositories agents may reach; repeat it for more'),
  publicUrl: z
    .url({ protocol: /^https?$/ })
    .refine((url) => URL.canParse(url) && new URL(url).pathname === '/', 'must have no path')
    .transform((url) => new URL(url).origin)
    .optional()
    .describe('the address that people and agents use, if a proxy stands in front'),
  nodeName: z.string().max(100).optional().describe("this host's name among several on one PostgreSQL"),
  ...storageSchema.shape,
  logLevel: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info').describe('least level that is logged'),
  metricsToken: z.string().optional().describe('a bearer token that may read /metrics and nothing else'),
  oidcIssuer: z.url().optional().describe('issuer URL of the OpenID Connect provider'),
  oidcClientId: z.string().optional().describe('client id at the provider'),
  oidcClientSecret: z.string().optional().describe('client secret at the provider'),
  oidcScopes: z.string().default('openid email profile').describe('scopes to ask the provider for'),
  oidcGroupsClaim: z.string().default('groups').describe("the claim that lists a person's groups"),
  oidcRoles: z.string().optional().describe('groups and their roles, as GROUP=ROLE,GROUP=ROLE'),
  ...limitsSchema.shape,
});
export type Settings = z.infer<typeof settingsSchema>;

/** Makes the folder if need be, proves that it can be written, and returns its real path. */
export function prepareDataFolder(dataDir: string): string {
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    rmdirSync(mkdtempSync(path.join(dataDir, 'probe-')));
    return realpathSync(dataDir);
  } catch (error) {
    throw new SetupError(
      `Cannot write to the data folder ${dataDir} (${messageOf(error)}). Fix it, or name another with --data.`,
    );
  }
}

export function prepareWorkspace(workspace: string): string {
  try {
    mkdirSync(workspace, { recursive: true });
    return realpathSync(workspace);
  } catch (error) {
    throw new SetupError(
      `Cannot use ${workspace} as a workspace (${messageOf(error)}). Name another with --workspace.`,
    );
  }
}
