import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { createInterface } from 'node:readline';
import { messageOf } from '../../errors';
import { signalGroup } from './processes';
import type { Command, Ending, Outcome } from './protocol';
import { startGit } from './start-git';

const MAX_SESSIONS = 8;
const IDLE_MS = 30_000;

interface Question {
  lines: string[];
  count: number;
  answer(ending: Ending, exitCode: number): void;
}

/** One `cat-file --batch-check`, which answers each line with a line. */
class Session {
  private readonly child: Promise<ChildProcessWithoutNullStreams>;
  private readonly questions: Question[] = [];
  private readonly idle: NodeJS.Timeout;
  private stderr = '';

  constructor(
    private readonly command: Command,
    private readonly onClose: () => void,
  ) {
    this.idle = setTimeout(() => this.close(), IDLE_MS);
    this.child = new Promise((started) => void this.run(started));
    void this.child.then((child) => this.attend(child));
  }

  ask(names: string[]): Promise<Outcome> {
    this.idle.refresh();
    return new Promise((resolve) => {
      const lines: string[] = [];
      const deadline = setTimeout(() => {
        answer('timeout', -1);
        this.kill();
      }, this.command.timeoutMs);
      const answer = (ending: Ending, exitCode: number) => {
        clearTimeout(deadline);
        resolve({ ending, exitCode, stdout: Buffer.from(lines.join('\n')), stderr: exitCode ? this.stderr : '' });
      };
      this.questions.push({ lines, count: names.length, answer });
      void this.child.then((child) => child.stdin.write(`${names.join('\n')}\n`));
    });
  }

  /** Git still answers what it has been asked. */
  close(): void {
    clearTimeout(this.idle);
    this.onClose();
    void this.child.then((child) => child.stdin.end());
  }

  kill(): void {
    this.close();
    void this.child.then(({ pid }) => pid && signalGroup(pid, 'SIGKILL'));
  }

  private async run(onStart: (child: ChildProcessWithoutNullStreams) => void): Promise<void> {
    const exitCode = await startGit(this.command, onStart).catch((error) => {
      this.stderr = messageOf(error);
    });
    this.close();
    for (const question of this.questions.splice(0)) question.answer('exit', exitCode || -1);
  }

  private attend(child: ChildProcessWithoutNullStreams): void {
    child.stderr.on('data', (chunk: Buffer) => {
      this.stderr = chunk.toString();
    });
    createInterface({ input: child.stdout }).on('line', (line) => {
      const [question] = this.questions;
      if (question && question.lines.push(line) === question.count) this.questions.shift()?.answer('exit', 0);
    });
  }
}

/** Least recently used first. */
const sessions = new Map<string, Session>();

export function lookUp(key: string, command: Command, names: string[]): Promise<Outcome> {
  const session: Session =
    sessions.get(key) ?? new Session(command, () => sessions.get(key) === session && sessions.delete(key));
  sessions.delete(key);
  sessions.set(key, session);
  if (sessions.size > MAX_SESSIONS) sessions.values().next().value?.close();
  return session.ask(names);
}

export function endLookUps(): void {
  for (const session of sessions.values()) session.kill();
}
