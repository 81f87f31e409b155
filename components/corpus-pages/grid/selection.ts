export type CellPosition = { row: number; column: number };

/** `active` is the cell being typed in, and `reach` the far corner of the selected block. */
export type GridSelection = { active: CellPosition; reach: CellPosition };
export type CellRange = { top: number; left: number; bottom: number; right: number };

export const selectCell = (place: CellPosition): GridSelection => ({ active: place, reach: place });

export const rangeOfSelection = ({ active, reach }: GridSelection): CellRange => ({
  top: Math.min(active.row, reach.row),
  bottom: Math.max(active.row, reach.row),
  left: Math.min(active.column, reach.column),
  right: Math.max(active.column, reach.column),
});

export function clampSelection({ active, reach }: GridSelection, last: CellPosition): GridSelection {
  const clamp = ({ row, column }: CellPosition) => ({
    row: Math.max(0, Math.min(last.row, row)),
    column: Math.max(0, Math.min(last.column, column)),
  });
  return { active: clamp(active), reach: clamp(reach) };
}

type Key = { key: string; shiftKey: boolean; ctrlKey: boolean; metaKey: boolean };

/** Where a key moves the selection, as in Excel. Nothing for any other key, or for a Tab that leaves the grid. */
export function moveSelection(
  selection: GridSelection,
  event: Key,
  last: CellPosition,
  pageRows: number,
): GridSelection | undefined {
  const { key, shiftKey } = event;
  const isFar = event.ctrlKey || event.metaKey;
  const { active } = selection;
  if (key === 'Tab') {
    const width = last.column + 1;
    const next = active.row * width + active.column + (shiftKey ? -1 : 1);
    const row = Math.floor(next / width);
    return next < 0 || row > last.row ? undefined : selectCell({ row, column: next % width });
  }
  const { row, column } = shiftKey ? selection.reach : active;
  const step = isFar ? Number.POSITIVE_INFINITY : 1;
  const targets: Record<string, CellPosition> = {
    ArrowUp: { row: row - step, column },
    ArrowDown: { row: row + step, column },
    ArrowLeft: { row, column: column - step },
    ArrowRight: { row, column: column + step },
    PageUp: { row: row - pageRows, column },
    PageDown: { row: row + pageRows, column },
    Home: { row: isFar ? 0 : row, column: 0 },
    End: { row: isFar ? last.row : row, column: last.column },
  };
  const target = targets[key];
  return target && clampSelection(shiftKey ? { active, reach: target } : selectCell(target), last);
}
