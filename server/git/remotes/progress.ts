import { stripVTControlCharacters } from 'node:util';
import { redact } from '../../redact';

export interface Progress {
  phase: string;
  percent?: number;
  detail?: string;
}

const PROGRESS = /^(?:remote: )?([A-Z][A-Za-z ]{1,40}): +(?:(\d{1,3})% \((\d+\/\d+)\)|(\d+)(?=,|\s*$))(.{0,80})/;
const CHATTER = /^(?:remote:\s*$|(?:remote: )?Total \d+ |Delta compression using |Cloning into |hint:)/;
const MAX_LINE = 4096;
const MAX_KEPT_LINES = 100;

/** Splits git's stderr, as it arrives, into progress and the lines worth keeping. */
export class StderrReader {
  private pending = '';
  private lines: string[] = [];
  private last = '';

  constructor(private readonly onProgress: (progress: Progress) => void) {}

  write(text: string): void {
    const lines = (this.pending + text).split(/[\r\n]/);
    this.pending = (lines.pop() ?? '').slice(0, MAX_LINE);
    for (const line of lines) this.take(line.slice(0, MAX_LINE).trimEnd());
  }

  /** What git and the remote said, redacted. Of a long text, the start and the end. */
  end(): string {
    this.write('\n');
    return redact(this.lines.join('\n'));
  }

  private take(line: string): void {
    const [, phase, percent, fraction, count, rest = ''] = PROGRESS.exec(line) ?? [];
    if (phase) {
      const detail = redact((fraction ?? count) + rest.replace(/, done\.$/, ''));
      if (phase + detail !== this.last)
        this.onProgress({ phase, detail, ...(percent && { percent: Number(percent) }) });
      this.last = phase + detail;
    } else if (line && !CHATTER.test(line)) {
      if (this.lines.length === MAX_KEPT_LINES) this.lines.splice(MAX_KEPT_LINES / 2, 1);
      // Colours and cursor moves from a remote's hooks would act on the terminal of whoever reads this.
      this.lines.push(stripVTControlCharacters(line).replace(/\p{Cc}/gu, ' '));
    }
  }
}
