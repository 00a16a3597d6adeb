import { type Footprint, withUndo } from '../../git/snapshots';
import type { State } from '../../git/snapshots/state';
import { ChangedMeanwhile } from '../../git/staging/index-draft';
import { type Description, type Draft, PlanOutdated, type RunControl, type ToolContext } from '../tool';
import { undoNotice } from '../undo-notice';

interface Write<Facts, Result> {
  facts: Facts;
  footprint: Footprint;
  describe(): Promise<Omit<Description, 'undoable'>>;
  write(control: RunControl, saved?: State): Promise<Result>;
}

/** A draft whose plan says whether it can be undone, and whose run saves its footprint first. */
export function undoable<Facts, Result>(context: ToolContext, draft: Write<Facts, Result>): Draft<Facts, Result> {
  const { facts, footprint } = draft;
  return {
    facts,
    async describe() {
      const [description, notice] = await Promise.all([draft.describe(), undoNotice(context, footprint)]);
      return {
        ...description,
        undoable: notice.undoable,
        warnings: [...description.warnings, ...notice.warnings],
        evidence: description.evidence?.filter(({ total }) => total > 0),
      };
    },
    run: (control) =>
      withUndo(context, footprint, (saved) => draft.write(control, saved)).catch((error) => {
        if (!(error instanceof ChangedMeanwhile)) throw error;
        throw new PlanOutdated(`Something else changed ${error.message} just then, so nothing was done. Ask again.`);
      }),
  };
}
