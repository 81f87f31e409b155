import { hash } from 'node:crypto';
import { byId } from './diff';
import { RowId } from './edits';
import type { CorpusTable } from './merge';
import { cellOf, changedColumns, type Row, toRow } from './row';

function contentOf(row: Row): string {
  const columns = Object.keys(row).filter((column) => column !== '_id');
  return columns
    .sort()
    .map((column) => `${column}\0${row[column]}`)
    .join('\0');
}

/** Gives ids to the rows that have none. They follow from the cells, so the same file always gets the same ids. */
export function nameRows(rows: Row[], existing: Row[]) {
  const taken = new Set([...existing, ...rows].map(({ _id }) => _id));
  const repeats = new Map<string, number>();
  for (const row of rows) {
    if (row._id) continue;
    // The letter keeps a spreadsheet from reading an id as a number.
    const stem = `r${hash('sha1', contentOf(row)).slice(0, 10)}`;
    let count = repeats.get(stem) ?? 0;
    do row._id = count++ ? `${stem}-${count}` : stem;
    while (taken.has(row._id));
    repeats.set(stem, count);
  }
}

/** Reads the rows' ids from a new column that holds them, since a person may have retyped its heading. */
export function restoreIds<File extends CorpusTable>(file: File, corpus: CorpusTable): File {
  const added = file.columns.filter((column) => !['input', 'output', ...corpus.columns].includes(column));
  if (!added.length || file.rows.some(({ _id }) => _id)) return file;
  const known = byId(corpus.rows);
  const column = added.find((name) => {
    const cells = file.rows.flatMap((row) => cellOf(row, name) || []);
    return 2 * cells.filter((cell) => known.has(cell)).length > cells.length;
  });
  if (column === undefined) return file;
  return {
    ...file,
    columns: file.columns.filter((name) => name !== column),
    rows: file.rows.map((row) => toRow(cellOf(row, column), { ...row, [column]: '' })),
  };
}

/** The ways to recognise a row, the surest first. An empty key recognises nothing. */
const CLUES: { keyOf: (row: Row) => string; mayRepeat?: true }[] = [
  { keyOf: contentOf, mayRepeat: true },
  { keyOf: (row) => `${row.input}\0${row.output}`, mayRepeat: true },
  { keyOf: (row) => row.input, mayRepeat: true },
  { keyOf: (row) => cellOf(row, 'id') },
  { keyOf: (row) => row.output },
];

const distance = (was: Row, row: Row) => changedColumns(was, row).length + Number(was.input !== row.input);

/** Gives each imported row the id of the row that it was before, so that its history and comments stay with it. */
export function recogniseRows(rows: Row[], before: Row[]) {
  const known = byId(before);
  const owners = new Map<string, Row>();
  for (const row of rows) {
    const [owner, was] = [owners.get(row._id), known.get(row._id)];
    // A row that was copied to start a new one has its id too, and may stand above it.
    const isCloser = owner && was && distance(was, row) < distance(was, owner);
    if (isCloser) owner._id = '';
    if (isCloser || (!owner && row._id && RowId.safeParse(row._id).success)) owners.set(row._id, row);
    else row._id = '';
  }
  const claimed = new Set(owners.keys());
  // An id that this corpus never gave, such as another corpus's, is kept only for a row that is new here.
  let unmatched = rows.filter(({ _id }) => !known.has(_id));
  let unclaimed = before.filter(({ _id }) => !claimed.has(_id));
  for (const { keyOf, mayRepeat } of CLUES) {
    if (!unmatched.length || !unclaimed.length) break;
    const candidates = new Map<string, Row[]>();
    for (const row of unclaimed.toReversed()) {
      const key = keyOf(row);
      if (key && !candidates.get(key)?.push(row)) candidates.set(key, [row]);
    }
    unmatched = unmatched.filter((row) => {
      const found = candidates.get(keyOf(row));
      const match = mayRepeat || found?.length === 1 ? found?.pop() : undefined;
      if (!match) return true;
      row._id = match._id;
      claimed.add(match._id);
      return false;
    });
    unclaimed = unclaimed.filter(({ _id }) => !claimed.has(_id));
  }
  nameRows(rows, before);
}
