import type { Sources } from '../../git/remotes/sources';
import { type Footprint, withUndo } from '../../git/snapshots';
import type { State } from '../../git/snapshots/state';
import { ChangedMeanwhile } from '../../git/staging/index-draft';
import { downloadFacts, withDownloads } from '../downloads';
import { type Description, type Draft, PlanOutdated, type RunControl, type ToolContext } from '../tool';
import { undoNotice } from '../undo-notice';

interface Write<Facts, Result> {
  facts: Facts;
  footprint: Footprint;
  /** Where the files that it writes may have to come from. `write` gets there through `withSources`. */
  sources?: Sources;
  describe(): Promise<Omit<Description, 'undoable'>>;
  write(control: RunControl, saved?: State): Promise<Result>;
}

/** A draft whose plan says whether it can be undone, and whose run saves its footprint first. */
export function undoable<Facts, Result>(context: ToolContext, draft: Write<Facts, Result>): Draft<Facts, Result> {
  const { facts, footprint, sources = { promisors: [] } } = draft;
  return {
    facts: { ...facts, ...downloadFacts(sources) },
    async describe() {
      const [description, notice] = await Promise.all([draft.describe(), undoNotice(context, footprint)]);
      return withDownloads(
        {
          ...description,
          undoable: notice.undoable,
          warnings: [...description.warnings, ...notice.warnings],
          evidence: description.evidence?.filter(({ total }) => total > 0),
        },
        sources,
      );
    },
    run: (control) =>
      withUndo(context, footprint, (saved) => draft.write(control, saved)).catch((error) => {
        if (!(error instanceof ChangedMeanwhile)) throw error;
        throw new PlanOutdated(`Something else changed ${error.message} just then, so nothing was done. Ask again.`);
      }),
  };
}
