import { StringDecoder } from 'node:string_decoder';
import type { FileChange } from '../plan';
import { HunkReader } from './hunks';
import type { SecretFinder } from './secrets';

/** Past this much diff the scan stops, and the plan says so as a danger. */
export const MAX_SCAN_BYTES = 128 * 1024 * 1024;
const MAX_LINE = 64 * 1024;
const PLAIN_FILE = '100644';
const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** Undoes git's C-style quoting, in which each byte outside ASCII is an octal escape. */
function unquote(name: string): string {
  if (!name.startsWith('"')) return name;
  const bytes = Buffer.from(name.slice(1, -1))
    .toString('latin1')
    .replace(/\\([0-7]{3}|.)/g, (_escape, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
  return Buffer.from(bytes, 'latin1').toString();
}

function applyHeader(file: FileChange, line: string): void {
  const [, name, value = ''] =
    /^(new file mode|deleted file mode|old mode|new mode|rename from|rename to|index \S+) (.*)/s.exec(line) ?? [];
  const notable = value === PLAIN_FILE ? undefined : value;
  if (name === 'new file mode') Object.assign(file, { status: 'added' }, notable && { newMode: notable });
  else if (name === 'deleted file mode') Object.assign(file, { status: 'deleted' }, notable && { oldMode: notable });
  else if (name === 'old mode') file.oldMode = value;
  else if (name === 'new mode') file.newMode = value;
  else if (name === 'rename from') Object.assign(file, { status: 'renamed', oldPath: unquote(value) });
  else if (name === 'rename to') file.path = unquote(value);
  else if (name && notable) Object.assign(file, { oldMode: notable, newMode: notable });
}

interface Options {
  findSecrets: SecretFinder;
  /** How much of the next file's patch to keep. */
  keepBytes(): number;
  onFile(file: FileChange): void;
  /** A line that starts with byte 1 opens a commit. Its message follows, each line indented. */
  onCommit?(header: string): void;
}

/** The `path` under which a commit's message is reported. */
export const MESSAGE_PATH = '';

/** Turns the output of `git diff -p --no-prefix` into file changes as it arrives, in bounded memory. */
export class PatchReader {
  private readonly decoder = new StringDecoder('utf8');
  private pending = '';
  private midLine = false;
  private bytes = 0;
  private current?: { file: FileChange; hunks: HunkReader; inHunks: boolean };

  constructor(private readonly options: Options) {}

  get fullyScanned(): boolean {
    return this.bytes <= MAX_SCAN_BYTES;
  }

  write(chunk: Buffer): void {
    this.bytes += chunk.length;
    const lines = (this.pending + this.decoder.write(chunk)).split('\n');
    this.pending = lines.pop() ?? '';
    for (const line of lines) this.take(line, false);
    if (this.pending.length > MAX_LINE) {
      this.take(this.pending, true);
      this.pending = '';
    }
  }

  end(): void {
    if (this.current) this.options.onFile({ ...this.current.file, ...this.current.hunks.finish() });
    this.current = undefined;
  }

  private take(text: string, continues: boolean): void {
    if (!this.midLine) this.takeLine(text);
    else if (this.current?.inHunks) this.current.hunks.extendLine(text);
    this.midLine = continues;
  }

  private takeLine(line: string): void {
    if (line.startsWith('diff --git ')) {
      // The two names are equal unless the file is renamed, and then a later header gives both.
      const names = line.slice('diff --git '.length);
      this.open({ path: unquote(names.slice(0, (names.length - 1) / 2)), status: 'modified' });
    } else if (line.startsWith('\x01')) {
      this.open({ path: MESSAGE_PATH, status: 'added' }, true);
      this.current?.hunks.addLine('@@ -0,0 +1 @@');
      this.options.onCommit?.(line.slice(1));
    } else if (this.current?.file.path === MESSAGE_PATH) {
      this.current.hunks.addLine(`+${line.slice(1)}`);
    } else if (this.current) {
      this.current.inHunks ||= line.startsWith('@@');
      if (this.current.inHunks) this.current.hunks.addLine(line);
      else applyHeader(this.current.file, line);
    }
  }

  private open(file: FileChange, inHunks = false): void {
    this.end();
    const keepBytes = this.options.keepBytes();
    let mustMask = keepBytes > 0;
    const findSecrets = (text: string) => {
      const spans = mustMask || this.fullyScanned ? this.options.findSecrets(text, file.path) : [];
      mustMask = false;
      return spans;
    };
    this.current = { file, hunks: new HunkReader(findSecrets, keepBytes), inHunks };
  }
}
