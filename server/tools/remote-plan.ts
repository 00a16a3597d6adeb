import type { Endpoint } from '../git/remotes/endpoint';
import type { Link } from '../git/remotes/transfer';
import type { Warning } from './plan';
import type { RunControl, ToolContext } from './tool';

/** What tools that talk to a remote can fail with. */
export const REMOTE_ERRORS = {
  'auth-error': "The remote refused the server's credentials",
  'remote-not-found': 'The remote is unknown or cannot be reached',
};

export const linkOf = ({ repo, scratch }: ToolContext, control?: RunControl): Link => ({
  git: repo.git,
  scratch,
  signal: control?.signal,
  onProgress: (progress) => control?.onProgress(progress),
  onOutput: (text) => control?.onOutput(text),
});

/** All that a reviewer is told of an endpoint, and so all that an approval binds. */
export const endpointFacts = ({ remote, outside }: Endpoint) => ({ url: remote.url, outside: outside ?? null });

export function endpointWarnings({ remote, outside }: Endpoint): Warning[] {
  if (outside) {
    const message = `Reaches ${outside}, which is on the server but outside the workspace.`;
    return [{ level: 'danger', code: 'outside-workspace', message }];
  }
  if (remote.transport !== 'http' && remote.transport !== 'git') return [];
  return [{ level: 'note', code: 'unencrypted', message: `The connection to ${remote.host} is not encrypted.` }];
}
