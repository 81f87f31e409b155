import {
  type MouseEvent,
  type ReactNode,
  type Ref,
  useEffect,
  useEffectEvent,
  useImperativeHandle,
  useRef,
} from 'react';
import { cn } from '@/components/ui';
import { CORPUS_LIMITS } from '@/lib/domain/corpus/limits';
import type { Row } from '@/lib/domain/corpus/row';
import type { ShownRows } from './blocks';
import { GridRow } from './grid-row';
import { type CellPosition, type CellRange, type GridSelection, rangeOfSelection } from './selection';
import { useCellInput } from './use-cell-input';
import { useLayout } from './use-layout';

type Command = 'undo' | 'redo' | 'fillDown' | 'remove' | 'open';
export type GridHandle = { focus(): void; commit(): void; reveal(place: CellPosition): void };

export type GridProps = {
  ref: Ref<GridHandle>;
  label: string;
  shown: ShownRows;
  /** The last cell, counting the empty line for a new row if there is one. */
  last: CellPosition;
  lines: number;
  readOnly: boolean;
  selection: GridSelection;
  highlight?: RegExp;
  placeholder: string;
  heading(column: string): ReactNode;
  nameOf(column: string): string;
  about(row: Row, at: number): { number: number; saved?: Row; hasComments: boolean };
  onSelection(selection: GridSelection): void;
  onWrite(block: CellRange, cells: string[][]): void;
  onPaste(cells: string[][]): void;
  onCommand(command: Command): void;
  onTyping(isTyping: boolean): void;
  /** Shown in place of the rows when there are none. */
  children?: ReactNode;
};

export function Grid(props: GridProps) {
  const { shown, last, selection, onSelection } = props;
  const layout = useLayout(shown.columns, last.row + 1, props.lines);
  const isDragging = useRef(false);
  const wasMovedByKey = useRef(false);
  const cell = useCellInput(props, {
    last,
    pageRows: layout.pageRows,
    go(next) {
      wasMovedByKey.current = true;
      onSelection(next);
    },
  });
  useImperativeHandle(props.ref, () => ({ focus: cell.focus, commit: cell.commit, reveal: layout.reveal }));
  // After the render, since the row to show may have only just been added.
  const reveal = useEffectEvent(layout.reveal);
  useEffect(() => {
    if (wasMovedByKey.current) reveal(selection.reach);
    wasMovedByKey.current = false;
  }, [selection]);
  const block = rangeOfSelection(selection);
  const { active } = selection;
  const isTouch = matchMedia('(pointer: coarse)').matches;

  /** A cell, or the whole row or column whose heading it is. */
  function pointedAt({ target }: MouseEvent): GridSelection | undefined {
    const { row, column } = (target as HTMLElement).closest<HTMLElement>('[data-row],[data-column]')?.dataset ?? {};
    if (!row && !column) return;
    return {
      active: { row: Number(row ?? 0), column: Number(column ?? 0) },
      reach: { row: Number(row ?? shown.rows.length - 1), column: Number(column ?? last.column) },
    };
  }

  function onMouseDown(event: MouseEvent) {
    const pointed = pointedAt(event);
    if (!pointed || (event.target as HTMLElement).closest('button')) return;
    event.preventDefault();
    cell.commit();
    cell.focus();
    const { row, column } = pointed.active;
    const isInside = block.top <= row && row <= block.bottom && block.left <= column && column <= block.right;
    if (event.button !== 0 && isInside) return;
    if (isTouch && row === active.row && column === active.column) return cell.open();
    isDragging.current = event.button === 0;
    onSelection(event.shiftKey ? { active, reach: pointed.reach } : pointed);
  }

  function onMouseMove(event: MouseEvent) {
    isDragging.current &&= event.buttons === 1;
    const reach = isDragging.current && pointedAt(event)?.reach;
    if (reach && (reach.row !== selection.reach.row || reach.column !== selection.reach.column))
      onSelection({ active, reach });
  }

  return (
    <div
      ref={layout.scroller}
      className="relative isolate min-h-0 flex-1 overflow-auto overscroll-x-contain [overflow-anchor:none]"
    >
      <table
        aria-label={props.label}
        aria-rowcount={shown.rows.length + 1}
        style={layout.style}
        className="block select-none"
        onMouseDown={onMouseDown}
        onMouseMove={onMouseMove}
        onDoubleClick={(event) => (event.target as HTMLElement).closest('tbody td') && cell.open()}
      >
        <thead className="sticky top-0 z-20 block">
          <tr className="grid h-[33px] grid-cols-(--columns)">
            <td className="sticky left-0 z-10 border-r border-b bg-subtle" />
            {shown.columns.map((column, index) => (
              <th
                key={column}
                scope="col"
                data-column={index}
                className={cn(
                  'relative flex items-center border-r border-b pr-1.5 pl-2 font-medium text-xs',
                  block.left <= index && index <= block.right ? 'bg-hover' : 'bg-subtle text-muted',
                )}
              >
                {props.heading(column)}
                <span
                  className="absolute inset-y-0 right-0 w-1.5 cursor-col-resize touch-none hover:bg-accent/50"
                  onPointerDown={(event) => {
                    event.preventDefault();
                    event.currentTarget.setPointerCapture(event.pointerId);
                  }}
                  onPointerMove={({ currentTarget, pointerId, clientX }) =>
                    currentTarget.hasPointerCapture(pointerId) && layout.resize(index, clientX)
                  }
                />
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="block">
          {layout.visible.map((at) => {
            const row = shown.rows[at];
            const isSelected = block.top <= at && at <= block.bottom;
            return (
              <GridRow
                key={at}
                at={at}
                top={layout.topOf(at)}
                row={row}
                columns={shown.columns}
                left={isSelected ? block.left : -1}
                right={isSelected ? block.right : -1}
                highlight={props.highlight}
                placeholder={props.placeholder}
                {...(row ? props.about(row, at) : { hasComments: false })}
              />
            );
          })}
        </tbody>
      </table>
      <textarea
        {...cell.box}
        aria-label={`${props.nameOf(shown.columns[active.column] ?? '')} ${active.row + 1}`}
        rows={1}
        maxLength={CORPUS_LIMITS.cell}
        spellCheck={false}
        inputMode={isTouch && !cell.isTyping ? 'none' : undefined}
        style={layout.boxOf(active)}
        onContextMenu={(event) => event.stopPropagation()}
        className={cn(
          'absolute resize-none rounded-none border-2 px-[7px] py-[5px] leading-5 outline-none focus:border-accent',
          cell.isTyping
            ? 'field-sizing-content z-10 max-h-80 bg-raised shadow-float'
            : 'pointer-events-none border-line-strong bg-transparent caret-transparent',
          last.row < 0 && 'hidden',
        )}
      />
      {props.children && <div className="sticky left-0">{props.children}</div>}
    </div>
  );
}
