import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { PROVIDERS, readModels } from './models';
import { MIGRATIONS, pendingSql, SNAPSHOT } from './schema-diff';

const name = process.argv[2];
if (!name) throw new Error('Usage: npm run db:migration -- NAME');

const folder = `${MIGRATIONS}/${String(readdirSync(MIGRATIONS).length + 1).padStart(4, '0')}-${name}`;
mkdirSync(folder);
for (const provider of PROVIDERS) writeFileSync(`${folder}/${provider}.sql`, (await pendingSql(provider)) ?? '');
writeFileSync(`${folder}/${SNAPSHOT}`, readModels());
console.log(`Wrote ${folder}. Read its SQL before you commit it.`);
