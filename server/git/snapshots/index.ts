export { pruneSnapshots } from './prune';
export { bytesToSave, recordAftermath, savedScope, withUndo } from './save';
export type { Footprint, UndoContext } from './state';
