import { repeat, type Stop } from '../../repeat';
import type { Gate } from '../gate';
import { CallIndex } from './call-index';
import { indexText } from './text-index';

const INTERVAL_MS = 1000;

/** Keeps the indexes close behind the log, so that a request seldom has any catching up to do. */
export function keepIndexes({ log, logger }: Pick<Gate, 'log' | 'logger'>): Stop {
  const stopping = new AbortController();
  let indexed = 0;
  const stop = repeat('indexing calls', INTERVAL_MS, logger, async () => {
    const { seq } = log.head;
    if (seq === indexed) return;
    await CallIndex.of(log.database, stopping.signal);
    await indexText(log.database, stopping.signal);
    indexed = seq;
  });
  return () => {
    stopping.abort();
    return stop();
  };
}
