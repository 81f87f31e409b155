import { ArrowDown, ArrowUp, ChevronDown, Filter } from 'lucide-react';
import { useMemo, useState } from 'react';
import { useFormat, useMessages } from '@/components/i18n';
import { Button, Checkbox, cn, Popover, SearchInput } from '@/components/ui';
import type { Row } from '@/lib/domain/corpus/row';
import { workbenchMessages } from './messages';
import { columnValues, type GridView } from './view';

const VALUES_SHOWN = 100;

type Props = { column: string; name: string; rows: Row[]; view: GridView; onView(change: Partial<GridView>): void };

function Choices({ column, rows, view, onView }: Props) {
  const t = useMessages(workbenchMessages);
  const format = useFormat();
  const [query, setQuery] = useState('');
  const all = useMemo(() => columnValues(rows, column), [rows, column]);
  const found = all.filter(([value]) => value.toLowerCase().includes(query.toLowerCase())).slice(0, VALUES_SHOWN);
  const wanted = view.values.get(column);

  function toggle(value: string) {
    const next = new Set(wanted);
    if (!next.delete(value)) next.add(value);
    const values = new Map(view.values).set(column, next);
    if (!next.size) values.delete(column);
    onView({ values });
  }

  return (
    <div className="flex flex-col gap-2.5">
      <div className="grid grid-cols-2 gap-2">
        {([1, -1] as const).map((direction) => {
          const isOn = view.sort?.column === column && view.sort.direction === direction;
          return (
            <Button
              key={direction}
              size="sm"
              icon={direction > 0 ? ArrowUp : ArrowDown}
              aria-pressed={isOn}
              className={cn(isOn && 'border-accent text-accent-ink')}
              onClick={() => onView({ sort: isOn ? undefined : { column, direction } })}
            >
              {direction > 0 ? t.ascending : t.descending}
            </Button>
          );
        })}
      </div>
      <SearchInput value={query} onValue={setQuery} className="sm:w-full" />
      <div className="-m-1 flex max-h-60 flex-col gap-1.5 overflow-y-auto p-1">
        {found.map(([value, count]) => (
          <div key={value} className="flex justify-between gap-2">
            <Checkbox
              label={<span className="wrap-anywhere line-clamp-1">{value.slice(0, 80) || t.blank}</span>}
              checked={!!wanted?.has(value)}
              onValue={() => toggle(value)}
            />
            <span className="text-faint text-xs tabular-nums leading-5">{format.number(count)}</span>
          </div>
        ))}
      </div>
    </div>
  );
}

export function ColumnHeading(props: Props) {
  const t = useMessages(workbenchMessages);
  const { column, name, view } = props;
  const direction = view.sort?.column === column ? view.sort.direction : 0;
  const Icon = view.values.has(column) ? Filter : direction ? (direction > 0 ? ArrowUp : ArrowDown) : ChevronDown;
  return (
    <>
      <span className="min-w-0 flex-1 truncate text-left">{name}</span>
      <Popover
        align="end"
        trigger={
          <Button
            size="sm"
            variant="ghost"
            icon={Icon}
            aria-label={t.sortAndFilter(name)}
            className={cn('size-6 px-0', Icon !== ChevronDown && 'bg-accent-soft text-accent-ink')}
          />
        }
      >
        <Choices {...props} />
      </Popover>
    </>
  );
}
