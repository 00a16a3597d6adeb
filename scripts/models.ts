import { readdirSync, readFileSync } from 'node:fs';

export const PROVIDERS = ['sqlite', 'postgresql'] as const;
export type Provider = (typeof PROVIDERS)[number];

export const readModels = (): string =>
  readdirSync('prisma/models')
    .sort()
    .map((file) => readFileSync(`prisma/models/${file}`, 'utf8'))
    .join('\n');

export const withProvider = (provider: Provider, models: string): string =>
  `datasource db {\n  provider = "${provider}"\n}\n\n${models}`;
