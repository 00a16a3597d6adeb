import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { deflateSync } from 'node:zlib';
import { systemErrorCode } from '../../errors';
import { idOfObject } from '../objects';
import { paced } from '../pace';
import { encodePath } from '../paths';
import type { Repository } from '../repository';
import type { Version } from './index-file';

export interface ScratchContext {
  repo: Repository;
  /** Makes a private folder that lasts as long as the plan. */
  scratch(): string;
}

/** The same repository, with more set for each command. */
export function withSettings(
  repo: Repository,
  settings: { env?: Record<string, string>; config?: Record<string, string> },
): Repository {
  const git: Repository['git'] = (args, options) =>
    repo.git(args, {
      ...options,
      env: { ...settings.env, ...options?.env },
      config: { ...settings.config, ...options?.config },
    });
  return { ...repo, git };
}

const quoted = (folder: string) => `"${folder.replace(/["\\]/g, '\\$&')}"`;

async function moveFile(from: string, to: string): Promise<void> {
  try {
    fs.renameSync(from, to);
  } catch (error) {
    if (systemErrorCode(error) !== 'EXDEV') throw error;
    const partial = path.join(path.dirname(to), `tmp_obj_${randomUUID()}`);
    try {
      await fs.promises.copyFile(from, partial, fs.constants.COPYFILE_EXCL);
      fs.renameSync(partial, to);
    } finally {
      fs.rmSync(partial, { force: true });
    }
  }
}

/** A temporary object folder over the repository's own, so that a plan can build trees and leave no trace. */
export class Scratch {
  /** Its commands read all objects and write here. Its `lookUp` still sees only the repository's own. */
  readonly repo: Repository;
  readonly folder: string;
  private readonly below: string[];

  constructor(
    readonly context: ScratchContext,
    under?: Scratch,
  ) {
    this.folder = context.scratch();
    this.below = under ? [under.folder, ...under.below] : [path.join(context.repo.commonDir, 'objects')];
    const env = {
      GIT_OBJECT_DIRECTORY: this.folder,
      GIT_ALTERNATE_OBJECT_DIRECTORIES: this.below.map(quoted).join(path.delimiter),
    };
    this.repo = withSettings(context.repo, { env });
  }

  /** For objects that serve only to show something, and must stay out of `publish`. */
  layer(): Scratch {
    return new Scratch(this.context, this);
  }

  writeObject(type: 'blob' | 'tree' | 'commit', content: Buffer): string {
    const object = Buffer.concat([Buffer.from(`${type} ${content.length}\0`), content]);
    const id = idOfObject(this.repo, type, content);
    this.storeObject(id, deflateSync(object, { level: 1 }));
    return id;
  }

  storeObject(id: string, deflated: Buffer): void {
    const file = path.join(this.folder, id.slice(0, 2), id.slice(2));
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if (!fs.existsSync(file)) fs.writeFileSync(file, deflated, { mode: 0o444 });
  }

  /** One flat tree whose names are whole paths. Git can diff it, but it must never be published. */
  async listAsTree(paths: string[], versionOf: (path: string) => Version | undefined): Promise<string> {
    const rows: { name: string; row: string }[] = [];
    await paced(paths, (file) => {
      const version = versionOf(file);
      if (!version) return;
      const name = encodePath(file).toString('latin1');
      rows.push({ name, row: `${version.mode} ${name}\0${Buffer.from(version.id, 'hex').toString('latin1')}` });
    });
    const content = rows.sort((a, b) => (a.name < b.name ? -1 : 1)).map(({ row }) => row);
    return this.writeObject('tree', Buffer.from(content.join(''), 'latin1'));
  }

  /** Moves the objects into the repository, as git does with a push that it held in quarantine. */
  async publish(): Promise<void> {
    const objects = path.join(this.repo.commonDir, 'objects');
    for (const group of fs.readdirSync(this.folder).filter((name) => /^([0-9a-f]{2}|pack)$/.test(name))) {
      const [from, to] = [path.join(this.folder, group), path.join(objects, group)];
      // The mode carries `core.sharedRepository`.
      if (fs.mkdirSync(to, { recursive: true })) fs.chmodSync(to, fs.statSync(objects).mode);
      if (!fs.lstatSync(to).isDirectory()) throw new Error(`${to} is not a folder`);
      // A pack is found through its index, so that comes last.
      const names = fs.readdirSync(from).sort((a, b) => Number(a.endsWith('.idx')) - Number(b.endsWith('.idx')));
      await paced(
        names,
        (name) => fs.existsSync(path.join(to, name)) || moveFile(path.join(from, name), path.join(to, name)),
      );
    }
  }
}
