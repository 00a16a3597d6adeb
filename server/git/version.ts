import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { SetupError } from '../errors';
import { baseEnvironment } from './environment';

const OLDEST = { major: 2, minor: 39 };

/** The version of the git on PATH. Throws a `SetupError` if there is none or it is too old. */
export async function requireGit(env: NodeJS.ProcessEnv): Promise<string> {
  const advice = `Install git ${OLDEST.major}.${OLDEST.minor} or newer and put it on PATH.`;
  const options = { env: baseEnvironment(env) as NodeJS.ProcessEnv, timeout: 30_000 };
  const { stdout } = await promisify(execFile)('git', ['--version'], options).catch(() => ({ stdout: '' }));
  const [version, major, minor] = /(\d+)\.(\d+)\S*/.exec(stdout) ?? [];
  if (!version) throw new SetupError(`git was not found. ${advice}`);
  if ((Number(major) - OLDEST.major || Number(minor) - OLDEST.minor) < 0) {
    throw new SetupError(`git ${version} is too old. ${advice}`);
  }
  return version;
}
