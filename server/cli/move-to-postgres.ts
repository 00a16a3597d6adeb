import { Command } from 'commander';

export const command = new Command('move-to-postgres');
