import path from 'node:path';
import type { GitConfig } from './config';
import { stat } from './files';
import type { Repository } from './repository';

const isProgram = (file: string) => {
  const stats = stat(file);
  return stats?.isFile() && (stats.mode & 0o111) !== 0;
};

const configuredEvents = (config: GitConfig) =>
  config.subsections('hook').flatMap((name) => config.getAll(`hook.${name}.event`));

/** Those of `names` that git would have run here. */
export function installedHooks({ top, commonDir, config }: Repository, names: string[], home = ''): string[] {
  const setting = config.get('core.hooksPath')?.replace(/^~(?=\/)/, () => home);
  const folder = setting ? path.resolve(top, setting) : `${commonDir}/hooks`;
  // husky installs a stub for every hook, which does nothing unless the project has a script of that name.
  const isHusky = folder.endsWith('/.husky/_');
  const events = configuredEvents(config);
  return names.filter(
    (name) => events.includes(name) || (isProgram(`${folder}/${name}`) && (!isHusky || stat(`${folder}/../${name}`))),
  );
}
