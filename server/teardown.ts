/** Closes things in the reverse of the order in which they were opened, once. */
export class Teardown {
  private readonly stages: (() => unknown)[][] = [];
  private finished: Promise<void> | undefined;

  /** Steps that are added together run together. */
  add(...steps: (() => unknown)[]): void {
    this.stages.unshift(steps);
  }

  /** Also closes what was still being opened when something else failed. */
  closing<Resource extends { close(): unknown }>(opening: Promise<Resource>): Promise<Resource> {
    this.add(async () => (await opening.catch(() => undefined))?.close());
    return opening;
  }

  /** A step that fails keeps no other from running; the first failure is thrown at the end. */
  run(): Promise<void> {
    this.finished ??= (async () => {
      const outcomes = [];
      for (const steps of this.stages) outcomes.push(...(await Promise.allSettled(steps.map(async (step) => step()))));
      for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
    })();
    return this.finished;
  }
}
