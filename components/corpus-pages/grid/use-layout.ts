import { type CSSProperties, useEffect, useRef, useState } from 'react';
import type { CellPosition } from './selection';

const HEADER = 33;
const PHONE = 480;
const EXTRA_COLUMN = 150;
const NARROWEST = 60;
const SPARE_ROWS = 6;
/** Firefox draws nothing taller. */
const TALLEST = 17_000_000;

const heightOf = (lines: number) => 20 * lines + 13;

/** Every row is as tall as the others, so the visible ones follow from the scroll position alone. */
export function useLayout(columns: string[], count: number, wantedLines: number) {
  const scroller = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  const [firstSeen, setFirstSeen] = useState(0);
  const [dragged, setDragged] = useState(new Map<string, number>());
  const lines = heightOf(wantedLines) * count > TALLEST ? 1 : wantedLines;
  const rowHeight = heightOf(lines);

  useEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const onScroll = () => setFirstSeen(Math.floor(element.scrollTop / rowHeight));
    const observer = new ResizeObserver(() => {
      setSize({ width: element.clientWidth, height: element.clientHeight });
      onScroll();
    });
    observer.observe(element);
    element.addEventListener('scroll', onScroll, { passive: true });
    return () => {
      observer.disconnect();
      element.removeEventListener('scroll', onScroll);
    };
  }, [rowHeight]);

  const isNarrow = size.width < PHONE;
  const numbers = isNarrow ? 18 + 7 * String(count).length : 64;
  const question = isNarrow ? 0.36 : 0.42;
  const room = Math.max(280, size.width - numbers);
  const shared = Math.max(Math.min(room, 480), room - EXTRA_COLUMN * (columns.length - 2));
  const usual = [Math.floor(shared * question), shared - Math.floor(shared * question)];
  const widths = columns.map((column, index) => dragged.get(column) ?? usual[index] ?? EXTRA_COLUMN);
  const leftOf = (column: number) => widths.slice(0, column).reduce((sum, width) => sum + width, numbers);
  const topOf = (row: number) => HEADER + row * rowHeight;
  const pageRows = Math.max(1, Math.floor((size.height - HEADER) / rowHeight));
  const first = Math.max(0, Math.min(firstSeen, count - pageRows) - SPARE_ROWS);

  return {
    scroller,
    pageRows,
    topOf,
    visible: Array.from({ length: Math.min(count - first, pageRows + 2 * SPARE_ROWS) }, (_, offset) => first + offset),
    style: {
      width: leftOf(columns.length),
      height: topOf(count),
      '--row': `${rowHeight}px`,
      '--lines': lines,
      '--columns': [numbers, ...widths].map((width) => `${width}px`).join(' '),
    } as CSSProperties,
    boxOf: ({ row, column }: CellPosition) => ({
      top: topOf(row) - 1,
      left: leftOf(column) - 1,
      width: (widths[column] ?? 0) + 1,
      minHeight: rowHeight + 1,
    }),
    /** The right edge of a column was dragged to this place on the screen. */
    resize(index: number, clientX: number) {
      const element = scroller.current;
      const width = clientX - (element?.getBoundingClientRect().left ?? 0) + (element?.scrollLeft ?? 0) - leftOf(index);
      setDragged(new Map(dragged).set(columns[index] ?? '', Math.max(NARROWEST, width)));
    },
    reveal({ row, column }: CellPosition) {
      const element = scroller.current;
      if (!element) return;
      const { scrollTop, scrollLeft, clientHeight, clientWidth } = element;
      element.scrollTo({
        top: Math.min(topOf(row) - HEADER, Math.max(scrollTop, topOf(row + 1) - clientHeight)),
        left: Math.min(leftOf(column) - numbers, Math.max(scrollLeft, leftOf(column + 1) - clientWidth)),
      });
    },
  };
}
