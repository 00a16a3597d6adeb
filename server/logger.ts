import type { Writable } from 'node:stream';
import { type Logger, pino } from 'pino';
import { redact } from './redact';

export type { Logger };

const MAX_UNREAD_BYTES = 1024 * 1024;

/** JSON lines on stderr. */
export function createLogger(level: string): Logger {
  const options = {
    level,
    base: undefined,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (label: string) => ({ level: label }) },
  };
  return pino(options, level === 'silent' ? { write() {} } : lossy(process.stderr));
}

/** Writes once per turn of the event loop. Lines that a stalled reader, a closed pipe or a full disk cannot take are lost. */
function lossy(stream: Writable) {
  let lines = '';
  const flush = () => {
    if (lines && stream.writableLength < MAX_UNREAD_BYTES) stream.write(lines);
    lines = '';
  };
  stream.on('error', () => {});
  process.once('exit', flush);
  return {
    write(line: string) {
      if (!lines) setImmediate(flush);
      lines += redact(line);
    },
  };
}
