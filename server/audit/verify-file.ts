import { createHash, type KeyObject } from 'node:crypto';
import { count } from '../count';
import { canonicalJson, type JsonObject, sha256 } from '../json';
import { ChainCheck, parseObject } from './chain-check';
import { believed, RESTORED } from './checkpoints';
import { CSV_START, CsvCheck } from './csv-seal';
import type { AuditEvent } from './event';
import { asFault, Fault } from './fault';
import { linesOf } from './lines';
import { type Checkpoint, checkpointSchema, doubtAbout, type Report, reportSchema } from './statement';
import { restoreNote, type Verdict, verdictOf } from './verdict';

/** What the verifier has from somewhere other than the thing that it verifies. */
export interface Anchors {
  key?: KeyObject;
  checkpoints?: Checkpoint[];
}

/** Verifies an export of any kind, with nothing but the file and the anchors. */
export function verifyFile(file: string, { key, checkpoints = [] }: Anchors = {}): Promise<Verdict> {
  return verdictOf(async (notes) => {
    for (const checkpoint of checkpoints) believed(checkpoint, key);
    let check: CsvCheck | JsonlCheck | undefined;
    let number = 0;
    for await (const lines of linesOf(file)) {
      for (const line of lines) {
        number++;
        if (!check && line.trim() === '') continue;
        check ??= line.startsWith(CSV_START) ? new CsvCheck() : new JsonlCheck(checkpoints, key, notes);
        check.add(line, number);
      }
    }
    if (!check) throw new Fault('The file is empty.');
    const end = check.finish();
    const statement = 'report' in end ? checkedReport(end, key, checkpoints, notes) : end;
    if (checkpoints.some((checkpoint) => checkpoint.key !== statement.key))
      throw new Fault('The file and the given checkpoint were signed with different keys.');
    if (!key && checkpoints.length === 0)
      notes.push(
        'The key came only from the file itself, so this does not show who signed it. ' +
          `Pass the output of "countersign audit key" with --key. The file's key is ${statement.key}`,
      );
    if (statement.type === 'checkpoint') return `${count(statement.size, 'event')}, signed at ${statement.at}.`;
    return `a report of ${count(statement.calls, 'call')} with the filter ${JSON.stringify(statement.filter)}, signed at ${statement.at}.`;
  });
}

function checkedReport(
  { report, digest }: { report: Report; digest: string },
  key: KeyObject | undefined,
  checkpoints: Checkpoint[],
  notes: string[],
): Report {
  const doubt = doubtAbout(report, key);
  if (doubt) throw new Fault(`The report ${doubt}.`);
  if (digest !== report.digest)
    throw new Fault('The content is not what was signed: something in it was changed, added, removed or moved.');
  if (checkpoints.some(({ log, size, head }) => log !== report.log || (size === report.size && head !== report.head)))
    throw new Fault('The report was made from another log than the given checkpoint.');
  if (checkpoints.some(({ size }) => size !== report.size))
    notes.push('A report holds only part of the chain, so the checkpoint showed only that log and key are the same.');
  return report;
}

class JsonlCheck {
  private readonly chain: ChainCheck;
  private readonly digest = createHash('sha256');
  /** A filtered export has gaps, and only its last line says that it is one, so a break in the chain waits for that. */
  private chainFault: Fault | undefined;
  private last: JsonObject | undefined;
  private lastLine = 0;

  constructor(
    checkpoints: Checkpoint[],
    private readonly key: KeyObject | undefined,
    private readonly notes: string[],
  ) {
    this.chain = new ChainCheck(checkpoints);
  }

  add(untrimmed: string, number: number): void {
    const line = untrimmed.trim();
    if (line === '') return;
    if (this.last) throw this.faultAt(number, 'Nothing may follow the signed line.');
    this.lastLine = number;
    const value = parseObject(line);
    if (!value) throw this.faultAt(number, 'This is not a JSON object in UTF-8.');
    if ('seq' in value) this.addEvent(value as unknown as AuditEvent, line, number);
    else this.last = value;
  }

  private addEvent(event: AuditEvent, line: string, number: number): void {
    if (!matchesHash(line, event))
      throw this.faultAt(number, `Event ${event.seq} was changed: it does not match its hash.`);
    this.digest.update(event.hash);
    if (event.type === RESTORED) this.notes.push(restoreNote(event));
    try {
      if (!this.chainFault) this.chain.add(event);
    } catch (error) {
      const { message, seq } = asFault(error);
      this.chainFault = new Fault(`Line ${number}: ${message}`, seq);
    }
  }

  finish(): Checkpoint | { report: Report; digest: string } {
    const { data: report } = reportSchema.safeParse(this.last);
    if (report) return { report, digest: this.digest.digest('hex') };
    if (this.last?.type === 'unsigned') throw new Fault(`The server refused to sign this export: ${this.last.reason}`);
    if (this.chainFault) throw this.chainFault;
    const { data: checkpoint } = checkpointSchema.safeParse(this.last);
    const { size } = this.chain.state;
    if (!checkpoint)
      throw this.faultAt(
        this.lastLine,
        `The file ends after event ${size} with no valid checkpoint: its tail was cut.`,
      );
    this.chain.meet(believed(checkpoint, this.key));
    this.chain.finish();
    return checkpoint;
  }

  private faultAt(number: number, message: string): Fault {
    const earlier =
      this.chainFault && ` If the export is not a filtered one, the first fault is: ${this.chainFault.message}`;
    return new Fault(`Line ${number}: ${message}${earlier ?? ''}`, this.chain.state.size + 1);
  }
}

const countStrings = (json: string) => json.replace(/\\./g, '').split('"').length;

function matchesHash(line: string, value: AuditEvent): boolean {
  const ending = `,"hash":"${value.hash}"}`;
  if (line.endsWith(ending) && sha256(`${line.slice(0, -ending.length)}}`) === value.hash) return true;
  // Another tool may have written the same values in its own way. Parsing hides a repeated key; counting shows it.
  const { hash, ...body } = value;
  const canonical = canonicalJson(body);
  return sha256(canonical) === hash && countStrings(line) === countStrings(canonical + ending);
}
