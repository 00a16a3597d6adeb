import path from 'node:path';
import { z } from 'zod';
import { ToolError } from '../errors';
import { lstat } from '../git/files';
import { cloneInto, nearestExisting, recoverClone } from '../git/remotes/clone';
import { resolveEndpoint, rewrite } from '../git/remotes/endpoint';
import { cancellable } from '../git/remotes/transfer';
import { parseRemote } from '../git/remotes/url';
import type { Workspace } from '../git/workspace';
import { commandLine } from './command-line';
import type { Warning } from './plan';
import { endpointFacts, endpointWarnings } from './remote-plan';
import { type CloneContext, defineCloningTool } from './tool';

/** Also the spellings that macOS and Windows take for `.git`. */
const GIT_FOLDER = /\/\.git[. ]*(\/|$)/i;

const MAX_NAME_BYTES = 255;

const pathExists = (shown: string) =>
  new ToolError('path-exists', `${shown} already exists. Choose a path where there is nothing yet.`);

/** A link at the path itself is something that exists there, wherever it leads. */
function refuseLink(asked: string, workspace: Workspace): void {
  const link = path.join(workspace.translate(path.dirname(asked)), path.basename(asked));
  if (workspace.contains(link) && lstat(link)?.isSymbolicLink()) throw pathExists(workspace.toAgent(link));
}

function checkTarget({ target, workspace }: CloneContext): void {
  const shown = workspace.toAgent(target);
  if (lstat(target)) throw pathExists(shown);
  if (/[\p{Cc}\p{Bidi_Control}]/u.test(target)) throw new ToolError('git-error', 'The path holds a control character.');
  if (GIT_FOLDER.test(target.replace(/\p{Cf}/gu, ''))) {
    throw new ToolError('git-error', `${shown} is inside a .git folder. Choose another path.`);
  }
  if (target.split('/').some((name) => Buffer.byteLength(name) > MAX_NAME_BYTES)) {
    throw new ToolError('git-error', `A folder's name has at most ${MAX_NAME_BYTES} bytes.`);
  }
  const parent = nearestExisting(target);
  if (!lstat(parent)?.isDirectory()) {
    throw new ToolError('git-error', `${workspace.toAgent(parent)} is not a folder. Choose another path.`);
  }
}

export const gitClone = defineCloningTool({
  description:
    'Clone a repository into a new folder; give that folder as repo in later calls. Credentials come from ' +
    'the server: put none in the URL. Submodules and LFS files are not fetched. On path-exists, use that folder ' +
    'as repo or pick another path.',
  actionClass: 'vcs.remote',
  params: z.strictObject({
    url: z.string().describe('https://, http://, ssh://, git://, file:// or user@host:path'),
    path: z.string().min(1).describe('Folder to create; must not exist'),
  }),
  result: z.object({ url: z.string(), path: z.string(), message: z.string() }),
  errors: {
    'invalid-url': 'The URL is not that of a git remote, or holds a password or token',
    'path-exists': 'Something is already at the path, even an empty folder',
  },

  target(params, { workspace }) {
    parseRemote(params.url);
    const real = workspace.translate(params.path);
    if (real !== params.path) refuseLink(params.path, workspace);
    return workspace.confine(real, params.path);
  },

  async plan(params, context) {
    const { target, workspace, callId } = context;
    const asked = parseRemote(params.url);
    checkTarget(context);
    const rewritten = rewrite(await context.userConfig(), asked.url, 'insteadOf');
    const endpoint = resolveEndpoint(rewritten ?? asked.url, path.dirname(target), context);
    const { url, canonical } = endpoint.remote;
    const given = { url: params.url.trim(), path: params.path };
    const shown = workspace.toAgent(target);

    return {
      facts: { ...endpointFacts(endpoint), target, given },
      describe() {
        const message = `The server's git config rewrites ${asked.url} to ${url}.`;
        const rewriting: Warning[] = rewritten ? [{ level: 'note', code: 'url-rewritten', message }] : [];
        return {
          summary: `Clone ${url} into ${target}`,
          command: commandLine('clone', url, target),
          effects: [
            { kind: 'other', message: `Creates ${target} with the remote's history and its default branch` },
            { kind: 'other', message: 'What arrives cannot be shown beforehand, and a clone cannot be undone' },
          ],
          warnings: [...endpointWarnings(endpoint), ...rewriting],
          undoable: false,
          remote: canonical,
        };
      },
      async run(control) {
        const link = { ...control, git: context.git, scratch: context.scratch };
        const cloning = cloneInto(link, endpoint, { origin: asked.url, target, callId });
        const notes = await cancellable(cloning, control.signal, 'Nothing was left behind.');
        if (!notes) throw pathExists(shown);
        return { ...given, message: [`Cloned ${given.url} into ${shown}.`, ...notes].join(' ') };
      },
    };
  },

  async inspect({ given }, { target, callId }) {
    if (!(await recoverClone(target, callId))) return { found: 'The clone did not finish, and nothing is left of it.' };
    const message = `Cloned ${given.url} into ${given.path}.`;
    return { found: `The clone is whole at ${target}.`, result: { ...given, message } };
  },
});
