/** Runs tasks that share a key one at a time, in the order in which they were queued. */
export class RepositoryLocks {
  private readonly tails = new Map<string, Promise<void>>();

  isFree(key: string): boolean {
    return !this.tails.has(key);
  }

  /** Takes its place in the queue at once, and resolves with the release when its turn comes. */
  async acquire(key: string): Promise<() => void> {
    const previous = this.tails.get(key);
    let release = () => {};
    const tail = new Promise<void>((resolve) => {
      release = resolve;
    });
    this.tails.set(key, tail);
    await previous;
    return () => {
      if (this.tails.get(key) === tail) this.tails.delete(key);
      release();
    };
  }
}
