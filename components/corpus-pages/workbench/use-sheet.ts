import { useCallback, useEffect, useEffectEvent, useMemo, useState } from 'react';
import { useUrlState } from '@/components/api';
import { useMessages } from '@/components/i18n';
import { toast } from '@/components/ui';
import { NO_EDITS, newRowId } from '@/lib/domain/corpus/edits';
import { type Cells, cellOf, type Row } from '@/lib/domain/corpus/row';
import { columnLetter } from '@/lib/domain/corpus/sheet';
import type { ShownRows } from '../grid/blocks';
import { cellsIn, pasteTarget, removeRows, rowsIn, writeBlock } from '../grid/blocks';
import { followSelection } from '../grid/follow';
import { type CellRange, clampSelection, rangeOfSelection, selectCell } from '../grid/selection';
import { workbenchMessages } from './messages';
import type { CorpusEditing } from './use-editing';
import { arrangeRows, type GridView, isNarrowed } from './view';

const FIRST_CELL = selectCell({ row: 0, column: 0 });

/** The selection stays on its rows when a colleague or another tab moves them. A person's own edits place it themselves. */
function useSelection(shown: ShownRows, { revision, drafts: { arrivals } }: CorpusEditing) {
  const t = useMessages(workbenchMessages);
  const [selection, select] = useState(FIRST_CELL);
  const [last, setLast] = useState({ shown, revision, arrivals });
  const [losses, setLosses] = useState(0);
  if (last.shown !== shown || last.revision !== revision || last.arrivals !== arrivals) {
    setLast({ shown, revision, arrivals });
    if (last.revision?.share === 1 && (last.revision !== revision || last.arrivals !== arrivals)) {
      const { next, isLost } = followSelection(selection, last.shown, shown);
      select(next);
      if (isLost) setLosses(losses + 1);
    }
  }
  const notify = useEffectEvent(() => toast(t.selectionGone));
  useEffect(() => {
    if (losses) notify();
  }, [losses]);
  return [selection, select] as const;
}

export type SheetState = ReturnType<typeof useSheet>;

/** What the grid shows of the rows being edited, what is selected, and what can be done to the selection. */
export function useSheet(editing: CorpusEditing) {
  const { revision, rows, edits, readOnly, apply } = editing;
  const t = useMessages(workbenchMessages);
  const [url, setUrl] = useUrlState({ q: '', rows: '' });
  const [view, setView] = useState<GridView>({
    q: url.q,
    values: new Map(),
    only: url.rows ? { ids: new Set(url.rows.split(',')), label: t.chosenRows } : undefined,
  });
  const [addedColumns, setAddedColumns] = useState<string[]>([]);
  const [searchCache] = useState(() => new WeakMap<Row, string>());

  const columnsKey = useMemo(() => {
    const names = new Set(['input', 'output', ...(revision?.columns ?? []), ...addedColumns]);
    for (const { cells } of [...edits.add, ...edits.update]) for (const name of Object.keys(cells)) names.add(name);
    return JSON.stringify([...names]);
  }, [revision, addedColumns, edits]);
  const columns: string[] = useMemo(() => JSON.parse(columnsKey), [columnsKey]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: an edit must not filter or sort the rows again
  const arranged = useMemo(() => arrangeRows(rows, view, searchCache), [revision, view]);
  const shown = useMemo(() => ({ rows: arranged(rows), columns }), [arranged, rows, columns]);
  const [wanted, select] = useSelection(shown, editing);
  const numbers = useMemo(
    () => (shown.rows === rows ? undefined : new Map<Row, number>(rows.map((row, at) => [row, at + 1]))),
    [shown, rows],
  );

  const hasEmptyLine = !readOnly && (shown.rows.length > 0 || !isNarrowed(view));
  const last = { row: shown.rows.length - (hasEmptyLine ? 0 : 1), column: columns.length - 1 };
  const selection = clampSelection(wanted, last);
  const block = rangeOfSelection(selection);
  const write = (into: CellRange, cells: string[][]) => apply(writeBlock(shown, into, cells));

  const changeView = useCallback(
    (change: Partial<GridView>) => {
      setView((before) => ({ ...before, ...change }));
      select(FIRST_CELL);
    },
    [select],
  );
  const remember = useEffectEvent(setUrl);
  const isLinked = view.only?.label === t.chosenRows;
  useEffect(() => remember({ q: view.q, ...(!isLinked && { rows: '' }) }), [view.q, isLinked]);

  function insert(position: number, after: string | null | undefined, added: Cells[]) {
    apply({ ...NO_EDITS, add: added.map((cells) => ({ _id: newRowId(), cells, after })) });
    select(selectCell({ row: position, column: 0 }));
  }

  return {
    view,
    shown,
    last,
    selection,
    select,
    write,
    activeRow: shown.rows[selection.active.row],
    selectedRows: () => rowsIn(shown, block),
    selectedCount: Math.max(0, Math.min(block.bottom + 1, shown.rows.length) - block.top),
    numberOf: (row: Row, at: number) => numbers?.get(row) ?? at + 1,
    changeView,
    addColumn: (name: string) => setAddedColumns([...addedColumns, name]),
    removeColumn() {
      const name = columns[selection.active.column] ?? '';
      const update = rows.filter((row) => cellOf(row, name)).map(({ _id }) => ({ _id, cells: { [name]: '' } }));
      apply({ ...NO_EDITS, update });
      setAddedColumns(addedColumns.filter((added) => added !== name));
    },
    paste(cells: string[][]) {
      if (!cells.length || readOnly) return;
      const into = pasteTarget(cells, block);
      // Cells past the last column get new columns, so that nothing pasted is lost.
      const wider = [...columns];
      for (let index = wider.length; wider.length <= into.right; index++)
        if (!wider.includes(columnLetter(index))) wider.push(columnLetter(index));
      apply(writeBlock({ rows: shown.rows, columns: wider }, into, cells));
      select({ active: { row: into.top, column: into.left }, reach: { row: into.bottom, column: into.right } });
    },
    fillDown() {
      const top = block.top === block.bottom ? block.top - 1 : block.top;
      if (top >= 0) write({ ...block, top: top + 1 }, cellsIn(shown, { ...block, top, bottom: top }));
    },
    remove() {
      apply(removeRows(rowsIn(shown, block)));
      select(selectCell({ row: block.top, column: selection.active.column }));
    },
    insertAbove() {
      const below = shown.rows[block.top];
      insert(block.top, below && (rows[rows.indexOf(below) - 1]?._id ?? null), [{}]);
    },
    insertBelow: () => insert(block.bottom + 1, shown.rows[block.bottom]?._id, [{}]),
    duplicate: () => insert(block.bottom + 1, shown.rows[block.bottom]?._id, rowsIn(shown, block)),
  };
}
