import { createHash } from 'node:crypto';

// Advisory locks are scoped to one database and end with their connection, which `kill -9` closes at once.

/** Held for each write transaction, so that the log stays one chain. */
export const WRITER_LOCK = 4180;

/** Shared by all running servers; a command that replaces the data takes it alone. */
export const SERVERS_LOCK = 4181;

/** With `hostKey`, held by the server that runs under that name. */
export const HOST_LOCK = 4182;

export const hostKey = (name: string): number => createHash('sha256').update(name).digest().readUInt32BE() >>> 1;
