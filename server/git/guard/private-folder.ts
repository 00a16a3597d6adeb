import fs from 'node:fs';
import { stampOf } from '../files';
import { encodePath } from '../paths';
import type { CheckedConfig } from './config-guard';
import type { Layout } from './layout';

/** Git looks for these in the common folder. They hold data, never the name of a program. */
const LINKED = ['info', 'shallow', 'lfs', 'logs'];

/**
 * Git's `GIT_COMMON_DIR` in place of the repository's own, so that the config it reads is the one that was checked,
 * whatever happens to the real file. Git finds refs and reflogs without that variable, so they stay the real ones.
 */
export class PrivateFolder {
  private users = 0;
  private retired = false;
  private writtenStamp?: string;

  constructor(
    readonly path: string,
    private readonly layout: Layout,
    private readonly config: CheckedConfig,
  ) {}

  async use<Value>(work: () => Promise<Value>): Promise<Value> {
    // Git and git-lfs write to the config now and then, which must not reach later commands.
    if (stampOf(`${this.path}/config`) !== this.writtenStamp) this.write();
    this.users++;
    try {
      return await work();
    } finally {
      this.users--;
      if (this.retired) this.retire();
    }
  }

  /** Removes it as soon as no command uses it. */
  retire(): void {
    this.retired = true;
    if (this.users === 0) fs.rmSync(this.path, { recursive: true, force: true });
  }

  private write(): void {
    for (const name of ['refs', 'objects']) fs.mkdirSync(`${this.path}/${name}`, { recursive: true });
    for (const name of LINKED) {
      const link = `${this.path}/${name}`;
      if (!fs.lstatSync(link, { throwIfNoEntry: false })) fs.symlinkSync(`${this.layout.commonDir}/${name}`, link);
    }
    for (const [name, text] of this.config.files) {
      fs.writeFileSync(`${this.path}/next`, encodePath(text));
      fs.renameSync(`${this.path}/next`, `${this.path}/${name}`);
    }
    this.writtenStamp = stampOf(`${this.path}/config`);
  }
}
