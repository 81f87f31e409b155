import { MessageSquare } from 'lucide-react';
import { type CSSProperties, memo } from 'react';
import { useCellText } from '@/components/corpora/change-list';
import { cn } from '@/components/ui';
import { cellOf, type Row } from '@/lib/domain/corpus/row';

/** More than a cell can show. */
const SHOWN_CHARACTERS = 600;

function marked(text: string, pattern: RegExp | undefined) {
  if (!pattern) return text;
  return [...text.split(pattern).entries()].map(([at, piece]) =>
    at % 2 ? (
      <mark key={at} className="rounded-xs bg-warn/30 text-inherit">
        {piece}
      </mark>
    ) : (
      piece
    ),
  );
}

type Props = {
  at: number;
  top: number;
  /** Missing in the last line, where typing adds a row. */
  row?: Row;
  /** The row as it is saved; missing for a new one. */
  saved?: Row;
  number?: number;
  columns: string[];
  /** The selected columns, or -1. */
  left: number;
  right: number;
  hasComments: boolean;
  highlight?: RegExp;
  placeholder: string;
};

const CLAMP: CSSProperties = { WebkitLineClamp: 'var(--lines)' };

export const GridRow = memo(function GridRow(props: Props) {
  const { at, top, row, saved, number, columns, left, right, hasComments, highlight, placeholder } = props;
  const textOf = useCellText();
  return (
    <tr aria-rowindex={at + 2} className="absolute grid h-(--row) grid-cols-(--columns)" style={{ top }}>
      <th
        scope="row"
        data-row={at}
        className={cn(
          'sticky left-0 z-10 flex cursor-default justify-end gap-0.5 border-r border-b px-2 py-1.5 font-normal text-xs tabular-nums leading-5',
          left < 0 ? 'bg-subtle text-faint' : 'bg-hover text-ink',
        )}
      >
        {hasComments && (
          <MessageSquare className="mt-1 mr-auto -ml-1 size-3 shrink-0 fill-current max-sm:absolute max-sm:bottom-1 text-warn" />
        )}
        {number ?? '+'}
      </th>
      {columns.map((column, index) => (
        <td
          key={column}
          data-row={at}
          data-column={index}
          className={cn(
            'cursor-cell overflow-hidden border-r border-b px-2 py-1.5 leading-5',
            row && !saved && 'bg-ok-soft',
            row && saved && cellOf(row, column) !== cellOf(saved, column) && 'bg-warn-soft',
            left <= index && index <= right && 'bg-linear-0 from-accent/10 to-accent/10',
            index > 1 && 'text-muted',
          )}
        >
          <div className="wrap-anywhere line-clamp-1 whitespace-pre-wrap" style={CLAMP}>
            {row
              ? marked(textOf(row, column).slice(0, SHOWN_CHARACTERS), highlight)
              : index === 0 && <span className="text-faint">{placeholder}</span>}
          </div>
        </td>
      ))}
    </tr>
  );
});
