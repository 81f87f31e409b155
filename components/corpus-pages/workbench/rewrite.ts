import { type Edits, NO_EDITS } from '@/lib/domain/corpus/edits';
import { cellOf, historyCell, historyOf, type Row } from '@/lib/domain/corpus/row';

export const escapeForPattern = (text: string) => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

type Replacement = { find: string; replacement: string; matchCase: boolean; wholeCell: boolean };

/** Both texts are taken literally: `$&` and `.*` mean nothing. */
export function replacer({ find, replacement, matchCase, wholeCell }: Replacement) {
  const source = escapeForPattern(find);
  const pattern = new RegExp(wholeCell ? `^${source}$` : source, matchCase ? 'gu' : 'giu');
  return (text: string) => (find ? text.replace(pattern, () => replacement) : text);
}

/** The edits that pass these cells through `change`. In earlier turns it changes what was said, never the JSON. */
export function rewriteCells(rows: Row[], columns: string[], change: (text: string) => string): Edits {
  const update: Edits['update'] = [];
  for (const row of rows) {
    const changed: string[][] = [];
    for (const column of columns) {
      const turns = column === 'history' ? historyOf(row) : [];
      const before = historyCell(turns) || cellOf(row, column);
      const after =
        historyCell(turns.map(({ role, content }) => ({ role, content: change(content) }))) || change(before);
      if (after !== before) changed.push([column, after]);
    }
    if (changed.length) update.push({ _id: row._id, cells: Object.fromEntries(changed) });
  }
  return { ...NO_EDITS, update };
}
