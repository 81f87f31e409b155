import Link from 'next/link';
import { useRouter } from 'next/navigation';
import type { KeyboardEvent, MouseEvent, ReactNode } from 'react';
import { useMessages } from '../i18n';
import type { When } from '../i18n/format';
import { cn } from './cn';
import { LoadMore, type Paged } from './load-more';
import { ProblemNote } from './problem';
import { EmptyState, Skeleton } from './status';
import { RelativeTime } from './time';

export type Column<Row> = {
  header: ReactNode;
  cell(row: Row): ReactNode;
  align?: 'right';
  /** Left out on screens narrower than this. */
  from?: 'sm' | 'md' | 'lg';
  className?: string;
};

/** A column that says how long ago the moment in a row's `field` was. */
export function timeColumn<Field extends string>(
  header: string,
  field: Field,
  layout?: Pick<Column<never>, 'from' | 'align'>,
) {
  const cell = (row: Record<Field, When>) => <RelativeTime at={row[field]} />;
  return { header, cell, className: 'text-muted', ...layout };
}

/** A column that says who saved a row last, and how long ago. */
export const savedColumn = (header: string): Column<{ author: ReactNode; updatedAt: When }> => ({
  header,
  from: 'md',
  className: 'whitespace-nowrap text-muted',
  cell: ({ author, updatedAt }) => (
    <>
      {author} · <RelativeTime at={updatedAt} />
    </>
  ),
});

export type RowSource = Paged & { error: Error | null; refetch(): unknown };

type Props<Row> = {
  label: string;
  /** Undefined while loading. A `useList` in `query` brings its own. */
  rows?: readonly Row[];
  columns: Column<NoInfer<Row>>[];
  /** For rows that have no `id`. */
  rowKey?(row: Row): string | number;
  /** The `useList` or `useRead` behind the rows, for its error and further pages. */
  query?: RowSource & { items?: readonly Row[] };
  href?(row: Row): string;
  onOpen?(row: NoInfer<Row>): void;
  empty?: ReactNode;
  /** A search or filter is on, so no rows means "nothing matches". */
  filtered?: boolean;
  className?: string;
};

const FROM = { sm: 'max-sm:hidden', md: 'max-md:hidden', lg: 'max-lg:hidden' };
const cellClass = <Row,>({ align, from, className }: Column<Row>) =>
  cn('px-3 text-left first:pl-4 last:pr-4', align && 'text-right tabular-nums', from && FROM[from], className);

/** Arrows, or j and k, step from one row's opener to the next. */
function step(event: KeyboardEvent<HTMLElement>) {
  const row = event.currentTarget.closest('tr');
  const [next, previous] = [row?.nextElementSibling, row?.previousElementSibling];
  const target = { j: next, ArrowDown: next, k: previous, ArrowUp: previous }[event.key];
  if (!target || event.target !== event.currentTarget || event.metaKey || event.ctrlKey) return;
  event.preventDefault();
  target.querySelector<HTMLElement>('a, button')?.focus();
}

export function DataTable<Row>({
  label,
  query,
  rows = query?.items,
  columns,
  rowKey = (row) => (row as { id: string }).id,
  href,
  onOpen,
  empty,
  filtered,
  className,
}: Props<Row>) {
  const t = useMessages();
  const router = useRouter();
  if (!rows && query?.error) return <ProblemNote error={query.error} onRetry={query.refetch} />;

  function click(event: MouseEvent<HTMLElement>, row: Row) {
    const target = event.target as HTMLElement;
    // Clicks in a row's menu or dialog bubble here through their portal.
    if (!event.currentTarget.contains(target) || target.closest('a, button, input, label')) return;
    if (getSelection()?.isCollapsed === false) return;
    if (href) router.push(href(row));
    else onOpen?.(row);
  }
  function opener(row: Row, content: ReactNode) {
    if (href)
      return (
        <Link href={href(row)} prefetch={false} onKeyDown={step} className="block">
          {content}
        </Link>
      );
    if (!onOpen) return content;
    return (
      <button type="button" onClick={() => onOpen(row)} onKeyDown={step} className="block w-full text-left">
        {content}
      </button>
    );
  }
  // Columns never move, so their place is their identity.
  const placed = [...columns.entries()];

  return (
    <div className={cn('relative min-w-0 overflow-x-auto rounded-lg border bg-surface', className)}>
      {!rows && <Skeleton lines={5} className="p-4" />}
      {rows?.length === 0 &&
        (filtered ? <EmptyState title={t.nothingMatches} /> : (empty ?? <EmptyState title={t.nothingYet} />))}
      {rows && rows.length > 0 && (
        <table aria-label={label} className="w-full">
          <thead>
            <tr className="h-9 whitespace-nowrap bg-subtle text-muted text-xs">
              {placed.map(([place, column]) => {
                // A column of buttons has no name to announce.
                const Cell = column.header ? 'th' : 'td';
                return (
                  <Cell key={place} className={cn(cellClass(column), 'font-medium font-sans text-muted text-xs')}>
                    {column.header}
                  </Cell>
                );
              })}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr
                key={rowKey(row)}
                onClick={(event) => click(event, row)}
                className={cn('h-11 border-t', (href || onOpen) && 'cursor-pointer hover:bg-subtle')}
              >
                {placed.map(([place, column]) => (
                  <td key={place} className={cn('py-2', cellClass(column))}>
                    {place === 0 ? opener(row, column.cell(row)) : column.cell(row)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {query && <LoadMore list={query} className="h-10 w-full rounded-none border-t" />}
    </div>
  );
}
