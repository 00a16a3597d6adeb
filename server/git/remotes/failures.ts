import { ToolError } from '../../errors';
import type { RemoteUrl } from './url';

/** Git exits with 128 for all of these, so only its words, curl's, ssh's and the forges' tell them apart. */
const FAILURES = [
  {
    code: 'auth-error',
    pattern:
      /Authentication failed|could not read (?:Username|Password)|unable to get password|Permission denied \(|Permission to .* denied|returned error: 40[13]|HTTP 40[13]|Access denied|Host key verification failed|Too many authentication failures|Git credentials for .* not found|Authorization error/,
    advice: "Credentials come from the server's environment: ask an operator to set them up.",
  },
  {
    code: 'remote-not-found',
    pattern:
      /does not appear to be a git repository|[Rr]epository (?:'.*' )?not found|could not be found|repository not exported|Could not resolve (?:host|proxy)|unable to (?:look up|connect|access)|Connection (?:refused|timed out)|No route to host|Network is unreachable/,
    advice: 'Check that the remote exists and that the server can reach it.',
  },
];

export function transferFailure(remote: RemoteUrl, said: string): ToolError {
  const known = /returned error: 30\d/.test(said)
    ? { code: 'git-error', advice: 'It redirects, and a push goes only to the URL in its plan. Set the new URL.' }
    : FAILURES.find(({ pattern }) => pattern.test(said));
  const message = [`Git failed on ${remote.url}.`, known?.advice].filter(Boolean).join(' ');
  return new ToolError(known?.code ?? 'git-error', `${message}\n${said}`);
}
