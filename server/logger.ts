import { type Logger, pino } from 'pino';
import { redact } from './redact';

export type { Logger };

/** JSON lines on stderr. */
export const createLogger = (level: string): Logger =>
  pino({ level, timestamp: pino.stdTimeFunctions.isoTime, hooks: { streamWrite: redact } }, process.stderr);
