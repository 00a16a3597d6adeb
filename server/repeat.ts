import type { Logger } from './logger';

export type Stop = () => Promise<void>;

/** Runs `task` now, and again `intervalMs` after each run ends. Of a row of failures only the first is logged. */
export function repeat(name: string, intervalMs: number, logger: Logger, task: () => Promise<unknown>): Stop {
  let timer: NodeJS.Timeout | undefined;
  let [stopped, failing] = [false, false];
  let current = run();

  async function run(): Promise<void> {
    try {
      await task();
      failing = false;
    } catch (err) {
      if (!failing) logger.error({ err }, `${name} failed and will be tried again`);
      failing = true;
    }
    if (!stopped) timer = setTimeout(() => (current = run()), intervalMs).unref();
  }

  return async () => {
    stopped = true;
    clearTimeout(timer);
    await current;
  };
}
