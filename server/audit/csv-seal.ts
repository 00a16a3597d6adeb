import { createHash } from 'node:crypto';
import { parseObject } from './chain-check';
import { Fault } from './fault';
import { type Report, reportSchema } from './statement';

// A signed CSV file has no extra row: its last cell holds the report, whose digest covers all the text before that cell.

export const CSV_START = 'id,';

/** Leaves out carriage returns, so that the line endings with which a file is saved do not matter. */
export class CsvDigest {
  private readonly hash = createHash('sha256');

  add(text: string): string {
    this.hash.update(text.replaceAll('\r', ''));
    return text;
  }

  finish(): string {
    return this.hash.digest('hex');
  }
}

export const sealCell = (report: Report): string => Buffer.from(JSON.stringify(report)).toString('base64url');

export class CsvCheck {
  private readonly digest = new CsvDigest();
  /** From the last line that is not blank. */
  private held = '';

  add(line: string): void {
    if (line.trim() === '') this.held += `${line}\n`;
    else {
      this.digest.add(this.held);
      this.held = `${line}\n`;
    }
  }

  finish(): { report: Report; digest: string } {
    const cellAt = this.held.lastIndexOf(',') + 1;
    const cell = this.held.slice(cellAt).trim();
    const { data: report } = reportSchema.safeParse(parseObject(Buffer.from(cell, 'base64url').toString()));
    if (cell === 'signature')
      throw new Fault('The file has no rows, and so no signature. To prove that nothing matched, export as JSONL.');
    if (!report || !/^[\w-]+$/.test(cell))
      throw new Fault('The last row has no signature: rows were cut, added or sorted, or the export did not finish.');
    this.digest.add(this.held.slice(0, cellAt));
    return { report, digest: this.digest.finish() };
  }
}
