import { createHash } from 'node:crypto';
import { z } from 'zod';
import { ChainCheck } from '../../audit/chain-check';
import { signHead } from '../../audit/checkpoints';
import { CsvDigest, sealCell } from '../../audit/csv-seal';
import { exportLog, lineOf } from '../../audit/export';
import { asFault, type Fault } from '../../audit/fault';
import type { AuditLog } from '../../audit/log';
import {
  KeyElsewhere,
  type KeyLocation,
  lacksSigningKey,
  loadSigningKey,
  signingKeyFile,
} from '../../audit/signing-key';
import { type Report, signStatement } from '../../audit/statement';
import { type CallFilter, isWithin, matches } from '../lookup/filter';
import { type CheckedEvent, checkedEvents } from '../verify-rows';
import { CSV_HEADER, csvRows } from './csv';

export const formatSchema = z
  .enum(['jsonl', 'csv'])
  .default('jsonl')
  .describe('jsonl has events, csv a row for each call');

interface Format {
  start: string;
  write(selected: CheckedEvent[]): string;
  digest(): string;
  signed(report: Report): string;
  unsigned(fault: Fault): string;
}

function jsonl(): Format {
  const digest = createHash('sha256');
  return {
    start: '',
    write(selected) {
      for (const { row } of selected) digest.update(row.hash);
      return selected.map(({ row }) => lineOf(row)).join('');
    },
    digest: () => digest.digest('hex'),
    signed: (report) => `${JSON.stringify(report)}\n`,
    unsigned: ({ message }) => `${JSON.stringify({ type: 'unsigned', reason: message })}\n`,
  };
}

const callsOpenedBy = (events: CheckedEvent[]) =>
  events.flatMap(({ row, call }) => (call?.seq === row.seq ? [call] : []));

function csv(): Format {
  const digest = new CsvDigest();
  return {
    // Without the byte order mark, Excel does not read the file as UTF-8.
    start: `\uFEFF${digest.add(CSV_HEADER)}`,
    write: (selected) => digest.add(csvRows(callsOpenedBy(selected))),
    digest: () => digest.finish(),
    signed: (report) => `${report.calls > 0 ? sealCell(report) : ''}\r\n`,
    unsigned: (fault) =>
      fault instanceof KeyElsewhere ? '\r\n' : '\r\nINCOMPLETE AND UNSIGNED: the audit log fails verification\r\n',
  };
}

/** The text of an export, piece by piece. If it could not be signed it says so, and the result is the reason. */
export function exportAudit(log: AuditLog, location: KeyLocation, format: Report['format'], given: CallFilter) {
  const filter = Object.fromEntries(Object.entries(given).filter(([, value]) => value));
  const isWhole = format === 'jsonl' && Object.keys(filter).length === 0;
  return isWhole ? exportLog(log, location) : exportReport(log, location, format, filter);
}

/**
 * A reader cannot check a report against the chain, so the signature has to vouch for what is left out too. It is
 * therefore made by verifying the whole log, and never from an index.
 */
async function* exportReport(
  log: AuditLog,
  location: KeyLocation,
  format: Report['format'],
  filter: Report['filter'],
): AsyncGenerator<string, Fault | undefined> {
  const output = format === 'csv' ? csv() : jsonl();
  const isByTimeOnly = Object.keys(filter).every((name) => name === 'from' || name === 'to');
  const isSelected = ({ event, call }: CheckedEvent) =>
    call ? matches(call, filter) : isByTimeOnly && isWithin(event.at, filter);
  yield output.start;
  try {
    // A host without the key still gives the rows, and then says why they are not signed.
    const checkpoint = lacksSigningKey(location) ? undefined : await signHead(log, location);
    const chain = new ChainCheck(checkpoint ? [checkpoint] : []);
    let calls = 0;
    for await (const page of checkedEvents(log.database, chain, checkpoint?.size ?? log.head.seq)) {
      const selected = page.filter(isSelected);
      calls += callsOpenedBy(selected).length;
      yield output.write(selected);
    }
    if (!checkpoint) throw new KeyElsewhere(signingKeyFile(location));
    const { log: id, size, head } = checkpoint;
    const claim = { type: 'report', log: id, size, head, format, filter, calls, digest: output.digest() } as const;
    yield output.signed(signStatement(await loadSigningKey(location), claim));
  } catch (error) {
    const fault = asFault(error);
    yield output.unsigned(fault);
    return fault;
  }
}
