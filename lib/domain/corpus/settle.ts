import type { Clash, Edits } from './edits';
import { cellOf, changedColumns } from './row';

/** Adds to merged edits those that make these clashes go your way. Cells that only they changed stay theirs. */
export function keepYours(merged: Edits, clashes: Clash[]): Edits {
  const edits = structuredClone(merged);
  for (const { _id, base, theirs, yours } of clashes) {
    if (!yours) edits.remove.push(_id);
    else if (!theirs) edits.add.push({ _id, cells: yours });
    else {
      const cells = changedColumns(base ?? theirs, yours).map((column) => [column, cellOf(yours, column)]);
      edits.update.push({ _id, cells: Object.fromEntries(cells) });
    }
  }
  return edits;
}
