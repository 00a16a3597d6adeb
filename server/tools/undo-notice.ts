import { bytesToSave, type Footprint, type UndoContext } from '../git/snapshots';
import type { Plan } from './plan';

const inMebibytes = (bytes: number) => `${Number((bytes / 2 ** 20).toPrecision(3))} MiB`;

/** What a plan says about undoing it. */
export async function undoNotice(
  context: UndoContext,
  footprint: Footprint,
): Promise<Pick<Plan, 'undoable' | 'warnings'>> {
  const bytes = await bytesToSave(context, footprint);
  const { maxUndoBytes } = context.limits;
  if (bytes <= maxUndoBytes) return { undoable: true, warnings: [] };
  const message = `Cannot be undone: that would take ${inMebibytes(bytes)} of saved data, and the limit is ${inMebibytes(maxUndoBytes)}.`;
  return { undoable: false, warnings: [{ level: 'danger', code: 'cannot-undo', message }] };
}
