import { readdirSync, readFileSync } from 'node:fs';
import { SetupError } from '../errors';
import { packagePath } from '../package-root';

export const CREATE_MIGRATIONS_TABLE = 'CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY)';

/** The SQL that is still to run, each script ending with its own entry in the `migrations` table. */
export function missingMigrations(dialect: 'sqlite' | 'postgresql', applied: string[]): string[] {
  const folder = packagePath('prisma/migrations');
  const known = readdirSync(folder).sort();
  const unknown = applied.find((name) => !known.includes(name));
  if (unknown) throw new SetupError(`The database was written by a newer Countersign (${unknown}). Upgrade this one.`);
  return known
    .filter((name) => !applied.includes(name))
    .map(
      (name) =>
        `${readFileSync(`${folder}/${name}/${dialect}.sql`, 'utf8')}\nINSERT INTO migrations VALUES ('${name}');`,
    );
}
