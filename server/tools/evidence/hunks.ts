import { maskSpans, type Span } from '../../redact';
import type { FileChange } from '../plan';

/** More than the longest secret, so that one on the edge of a window is whole in the next. */
const OVERLAP = 16 * 1024;
const MIN_WINDOW = 128 * 1024;
const MAX_SECRETS_PER_FILE = 20;
const HUNK_HEADER = /^@@ -\d+(?:,\d+)? \+(\d+)(?:,\d+)? @@/;

interface Line {
  marker: string;
  text: string;
  number: number;
}

export type HunkSummary = Pick<FileChange, 'additions' | 'deletions' | 'binary' | 'patch' | 'truncated' | 'secrets'>;

/** Cuts at the end of a line if there is one after the hunk's header. */
export function cutPatch(patch: string, maxBytes: number): string {
  if (Buffer.byteLength(patch) <= maxBytes) return patch;
  const head = Buffer.from(patch).toString('utf8', 0, maxBytes);
  const lineEnd = head.lastIndexOf('\n');
  return lineEnd > head.indexOf('\n') ? head.slice(0, lineEnd + 1) : head;
}

/** Reads one file's hunks a window at a time: keeps the start, masked, and looks for secrets in all of it. */
export class HunkReader {
  private window: Line[] = [];
  private size = 0;
  private nextNumber = 1;
  private additions = 0;
  private deletions = 0;
  private binary = false;
  private shown?: Pick<HunkSummary, 'patch' | 'truncated'>;
  private readonly secrets = new Map<number, string>();

  constructor(
    private readonly findSecrets: (text: string) => Span[],
    private readonly keepBytes: number,
  ) {}

  addLine(line: string): void {
    const marker = line[0] ?? ' ';
    const header = marker === '@' ? HUNK_HEADER.exec(line) : null;
    if (header) this.nextNumber = Number(header[1]);
    // Git ends a header with the start of an earlier line, which can be too little of a secret to recognise.
    this.window.push({ marker: header?.[0] ?? marker, text: '', number: this.nextNumber });
    this.size += 2;
    if (marker === '+') this.additions++;
    if (marker === '-') this.deletions++;
    if (marker === '+' || marker === ' ') this.nextNumber++;
    if (!header) this.extendLine(line.slice(1));
  }

  extendLine(text: string): void {
    const line = this.window.at(-1);
    if (!line) return;
    const hasNul = text.includes('\0');
    this.binary ||= hasNul;
    // Without its NULs, UTF-16 text can be scanned.
    line.text += hasNul ? text.replaceAll('\0', '') : text;
    this.size += text.length;
    if (this.size > Math.max(this.keepBytes, MIN_WINDOW) + OVERLAP) {
      this.scanWindow();
      this.shown = { ...this.shown, truncated: true };
      this.keepOverlap();
    }
  }

  finish(): HunkSummary {
    if (this.window.length) this.scanWindow();
    const secrets = [...this.secrets].map(([line, rule]) => ({ rule, line }));
    const flagged = secrets.length ? { secrets } : {};
    if (this.binary) return { binary: true, ...flagged };
    return { additions: this.additions, deletions: this.deletions, ...this.shown, ...flagged };
  }

  private scanWindow(): void {
    const text = this.window.map((line) => line.text).join('\n');
    const spans = this.findSecrets(text).sort((a, b) => a.start - b.start);
    this.flagAdded(spans);
    if (this.shown || !this.keepBytes) return;
    const masked = maskSpans(text, spans).split('\n');
    const whole = this.window.map((line, index) => `${line.marker}${masked[index]}\n`).join('');
    const patch = cutPatch(whole, this.keepBytes);
    this.shown = patch === whole ? { patch } : { patch, truncated: true };
  }

  /** A secret counts if any part of it is added: a replaced key keeps its first and last line. */
  private flagAdded(spans: Span[]): void {
    let [start, next] = [0, 0];
    let open: Span | undefined;
    let flaggedUpTo = 0;
    for (const { marker, text, number } of spans.length ? this.window : []) {
      const end = start + text.length;
      for (let span = spans[next]; span && span.start < end; span = spans[++next]) {
        if (!open || span.end > open.end) open = span;
      }
      if (marker === '+' && open && open.end > start && open.start >= flaggedUpTo) {
        if (this.secrets.size < MAX_SECRETS_PER_FILE) this.secrets.set(number, open.rule);
        flaggedUpTo = open.end;
      }
      start = end + 1;
    }
  }

  private keepOverlap(): void {
    const tail: Line[] = [];
    this.size = 0;
    for (let line = this.window.pop(); line && this.size < OVERLAP; line = this.window.pop()) {
      line.text = line.text.slice(-OVERLAP);
      tail.push(line);
      this.size += line.text.length + 2;
    }
    this.window = tail.reverse();
  }
}
