import { z } from 'zod';
import { listPaths } from '../git/paths';
import { shortName, TAGS } from '../git/ref-names';
import { listRefs, readHead } from '../git/refs';
import { chooseRemote, fetchEndpoint } from '../git/remotes/configured';
import { fetchRefs } from '../git/remotes/fetch';
import { promisorSources, withSources } from '../git/remotes/sources';
import { trackingPrefix, trackingRefspecs } from '../git/remotes/tracking';
import { cancellable } from '../git/remotes/transfer';
import type { Repository } from '../git/repository';
import { commandLine } from './command-line';
import { downloadFacts, withDownloads } from './downloads';
import { endpointFacts, endpointWarnings, linkOf, REMOTE_ERRORS } from './remote-plan';
import { defineTool } from './tool';

const MAX_LISTED_REFS = 5000;

async function fetchedRefs(repo: Repository, remote: string): Promise<Map<string, string>> {
  const prefix = trackingPrefix(remote);
  const refs = await listRefs(repo, prefix, TAGS);
  return new Map(refs.filter(({ ref }) => ref !== `${prefix}HEAD`).map(({ ref, id }) => [ref, id]));
}

function report(remote: string, before: Map<string, string>, after: Map<string, string>) {
  const updated = [...after.keys()].filter((ref) => after.get(ref) !== before.get(ref)).map(shortName);
  const pruned = [...before.keys()].filter((ref) => !after.has(ref)).map(shortName);
  const news = updated.length ? `Updated ${listPaths(updated)}.` : 'Nothing is new.';
  return {
    updated: updated.slice(0, MAX_LISTED_REFS),
    ...(updated.length > MAX_LISTED_REFS && { truncated: true }),
    message: `Fetched ${remote}. ${news}${pruned.length ? ` Pruned ${listPaths(pruned)}.` : ''}`,
  };
}

export const gitFetch = defineTool({
  description:
    'Fetch a remote: updates its remote-tracking branches and adds new tags. Local branches and files stay as they are.',
  actionClass: 'vcs.remote',
  params: z.strictObject({
    remote: z.string().optional().describe("Remote name; default the upstream's, else origin"),
  }),
  result: z.object({ updated: z.array(z.string()), truncated: z.boolean().optional(), message: z.string() }),
  errors: REMOTE_ERRORS,

  async plan(params, context) {
    const { repo } = context;
    const remote = chooseRemote(repo, params.remote, (await readHead(repo)).branch);
    const endpoint = fetchEndpoint(context, remote);
    const refspecs = trackingRefspecs(repo, remote);
    const prune = repo.config.getBoolean(`remote.${remote}.prune`) ?? repo.config.getBoolean('fetch.prune') ?? false;
    // What arrives may be a delta against an object that a partial clone lacks.
    const sources = { promisors: promisorSources(context) };
    const pruning = prune ? ', and removes those whose branch is gone' : '';

    return {
      facts: { remote, ...endpointFacts(endpoint), refspecs, prune, ...downloadFacts(sources) },
      describe: () =>
        withDownloads(
          {
            summary: `Fetch ${remote} from ${endpoint.remote.url}`,
            command: commandLine('fetch', ...(prune ? ['--prune'] : []), remote),
            effects: [
              { kind: 'other', message: `Updates the remote-tracking branches of ${remote}${pruning}. Adds new tags` },
              { kind: 'other', message: 'Changes no local branch or file. A fetch cannot be undone' },
            ],
            warnings: endpointWarnings(endpoint),
            undoable: false,
            remote: endpoint.remote.canonical,
          },
          sources,
          endpoint,
        ),
      async run(control) {
        const before = await fetchedRefs(repo, remote);
        const online = { ...context, repo: await withSources(context, sources) };
        const fetching = fetchRefs(repo, linkOf(online, control), { remote, endpoint, refspecs, prune });
        await cancellable(fetching, control.signal, 'No local branch or file was changed.');
        return report(remote, before, await fetchedRefs(repo, remote));
      },
    };
  },

  inspect: async ({ remote }) => ({
    found: `Some remote-tracking branches of ${remote} may have been updated. No local branch or file was changed.`,
  }),
});
