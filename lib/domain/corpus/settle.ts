import type { Clash, Edits } from './edits';
import { cellsOf, changedColumns } from './row';

/** Adds to merged edits those that make these clashes go your way. Cells that only they changed stay theirs. */
export function keepYours(merged: Edits, clashes: Clash[]): Edits {
  const edits = { add: [...merged.add], update: [...merged.update], remove: [...merged.remove] };
  for (const { _id, base, theirs, yours } of clashes) {
    if (!yours) edits.remove.push(_id);
    else if (!theirs) edits.add.push({ _id, cells: yours });
    else edits.update.push({ _id, cells: cellsOf(yours, changedColumns(base ?? theirs, yours)) });
  }
  return edits;
}
