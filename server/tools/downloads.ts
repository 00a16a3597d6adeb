import type { Endpoint } from '../git/remotes/endpoint';
import { type Sources, sourcesFor } from '../git/remotes/sources';
import type { IndexFile } from '../git/staging/index-file';
import { SUBMODULE_MODE, type TreeChange } from '../git/tree-changes';
import type { Warning } from './plan';
import { endpointFacts, endpointWarnings } from './remote-plan';
import type { Description, ToolContext } from './tool';

export const sourcesForChanges = (context: ToolContext, changes: TreeChange[]): Promise<Sources> =>
  sourcesFor(
    context,
    changes
      .filter(({ status, newMode }) => status !== 'D' && newMode !== SUBMODULE_MODE)
      .map(({ path, newId }) => ({ path, id: newId })),
  );

/** For files that are written from an index. */
export const sourcesForEntries = (context: ToolContext, index: IndexFile, paths: string[]): Promise<Sources> =>
  sourcesFor(
    context,
    paths.flatMap((path) => {
      const version = index.version(path);
      return version && version.mode !== SUBMODULE_MODE ? { path, id: version.id } : [];
    }),
  );

const endpointsOf = ({ promisors, lfs }: Sources): Endpoint[] => [...promisors, ...(lfs ? [lfs.endpoint] : [])];

export function downloadFacts(sources: Sources): { downloads?: object[] } {
  const downloads = endpointsOf(sources).map(endpointFacts);
  return downloads.length ? { downloads } : {};
}

/** Adds the places that a call may download from to its plan. `named` is the one that the plan is about, if any. */
export function withDownloads(description: Description, sources: Sources, named?: Endpoint): Description {
  const byUrl = new Map(endpointsOf(sources).map((endpoint) => [endpoint.remote.url, endpoint]));
  if (named) byUrl.delete(named.remote.url);
  const endpoints = [...byUrl.values()];
  if (!endpoints.length) return description;
  const urls = [...byUrl.keys()].join(' and ');
  const warnings: Warning[] = [
    { level: 'note', code: 'may-fetch', message: `Downloads content that this repository lacks from ${urls}.` },
    ...endpoints.flatMap(endpointWarnings),
  ];
  const { lfs } = sources;
  if (lfs?.untrusted) {
    const message = `The repository's .lfsconfig gets LFS files from ${lfs.endpoint.remote.url}.`;
    warnings.push({ level: 'danger', code: 'lfs-elsewhere', message });
  }
  // Rules see one remote. An LFS server beside it is the server user's choice, or is a danger already.
  const remotes = [
    ...(named ? [named] : []),
    ...endpoints.filter((each) => !(lfs?.isSeparate && each === lfs.endpoint)),
  ];
  const names = [...new Set(remotes.map(({ remote }) => remote.canonical))];
  if (names.length > 1) {
    warnings.push({
      level: 'danger',
      code: 'several-remotes',
      message: `Contacts several places: ${names.join(', ')}.`,
    });
  }
  const remote = names[0] ?? lfs?.endpoint.remote.canonical;
  return { ...description, remote, warnings: [...description.warnings, ...warnings] };
}
