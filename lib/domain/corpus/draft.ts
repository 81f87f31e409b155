import { byId, diffRows, editsBetween } from './diff';
import { applyEdits, type Clash, countEdits, type Edits, NO_EDITS, rebase } from './edits';
import { cellOf, changedColumns, type Row } from './row';

/** Unsaved edits, and the revision that they were made on. `clashes` are left out of them until somebody chooses. */
export type RowsDraft = { base: number; edits: Edits; clashes?: Clash[] };

export const countDraft = (draft?: RowsDraft) => (draft ? countEdits(draft.edits) + (draft.clashes?.length ?? 0) : 0);

/** Whether their row still lacks something that yours was to bring. */
function isOpen({ base, theirs, yours }: Clash) {
  if (!theirs || !yours) return theirs !== yours;
  return changedColumns(base ?? theirs, yours).some((column) => cellOf(theirs, column) !== cellOf(yours, column));
}

/** A draft made on the rows `started`, moved onto a later revision. If that is another corpus's, none of it applies. */
export function moveDraft(
  draft: RowsDraft,
  started: Row[],
  head: { number: number; rows: Row[] },
  isRemade = false,
): RowsDraft {
  const theirs = byId(head.rows);
  const moved = isRemade
    ? {
        edits: NO_EDITS,
        clashes: diffRows(started, applyEdits(started, draft.edits)).map(({ _id, before, after }) => ({
          _id,
          base: before,
          yours: after,
        })),
      }
    : rebase(draft.edits, byId(started), theirs);
  const clashes = new Map([...(draft.clashes ?? []), ...moved.clashes].map((clash) => [clash._id, clash]));
  return {
    base: head.number,
    // Anew, since a row may have been added after one that is now gone.
    edits: editsBetween(head.rows, applyEdits(head.rows, moved.edits)),
    clashes: [...clashes.values()].map((clash) => ({ ...clash, theirs: theirs.get(clash._id) })).filter(isOpen),
  };
}
