import { type ReactNode, useState } from 'react';
import { useMessages } from '@/components/i18n';
import { Badge, Button, cn, TONE_CLASSES, WordDiff } from '@/components/ui';
import { type Counts, kindOfChange, type RowChange } from '@/lib/domain/corpus/diff';
import { type Cells, cellOf, changedColumns, historyOf } from '@/lib/domain/corpus/row';
import { corpusMessages } from './messages';
import { useColumnName } from './names';

export const CHANGE_TONES = { added: 'ok', changed: 'warn', removed: 'danger' } as const;
export const CHANGE_KINDS = ['added', 'changed', 'removed'] as const;

export function ChangeCounts({ counts, className }: { counts: Counts; className?: string }) {
  const t = useMessages(corpusMessages);
  return (
    <span className={cn('inline-flex flex-wrap gap-x-2.5 tabular-nums', className)}>
      {CHANGE_KINDS.filter((kind) => counts[kind]).map((kind) => (
        <span key={kind} className={TONE_CLASSES[CHANGE_TONES[kind]].text}>
          {t.countOf(kind, counts[kind])}
        </span>
      ))}
    </span>
  );
}

/** A cell as people read it: earlier turns as a chat, not as JSON. */
export function useCellText() {
  const t = useMessages(corpusMessages);
  return (row: Cells, column: string) => {
    const turns = column === 'history' ? historyOf(row) : [];
    const lines = turns.map(({ role, content }) => `${role === 'user' ? t.customer : t.bot}: ${content}`);
    return lines.join('\n') || cellOf(row, column);
  };
}

/** The cells that differ, with the question to say which row it is. */
export function CellChanges({ before = {}, after = {} }: { before?: Cells; after?: Cells }) {
  const nameOf = useColumnName();
  const textOf = useCellText();
  const columns = changedColumns(before, after);
  return (
    <dl className="grid min-w-0 grid-cols-[fit-content(7rem)_minmax(0,1fr)] gap-x-3 gap-y-1">
      {[...new Set(['input', ...columns])].map((column) => (
        <div key={column} className="contents">
          <dt className="@lg:min-w-14 truncate pt-1 text-faint text-xs">{nameOf(column)}</dt>
          <dd>
            {columns.includes(column) ? (
              <WordDiff before={textOf(before, column)} after={textOf(after, column)} />
            ) : (
              <p className="line-clamp-2 py-0.5 pr-2 pl-6 text-muted">{after.input}</p>
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** Few at first, so that what follows the list, such as the sandbox report, is not many screens away. */
const AT_FIRST = 8;
const MORE = 50;

type Props<Change> = { changes: Change[]; aside?(change: Change): ReactNode; onMore?: () => unknown };

export function ChangeList<Change extends RowChange>({ changes, aside, onMore }: Props<Change>) {
  const t = useMessages(corpusMessages);
  const [shown, setShown] = useState(AT_FIRST);
  if (!changes.length) return null;
  function showMore() {
    if (shown + MORE > changes.length) onMore?.();
    setShown(shown + MORE);
  }
  return (
    <div className="@container divide-y rounded-lg border">
      {changes.slice(0, shown).map((change) => (
        <div key={change._id} data-change={kindOfChange(change)} className="flex @lg:flex-row flex-col gap-2 p-3">
          <div
            className={cn(
              'flex shrink-0 @lg:flex-col @lg:items-start items-center gap-x-2 gap-y-1 pt-0.5',
              aside ? '@lg:w-24' : '@lg:w-20',
            )}
          >
            <Badge tone={CHANGE_TONES[kindOfChange(change)]}>{t[kindOfChange(change)]}</Badge>
            {aside?.(change)}
          </div>
          <div className="min-w-0 flex-1">
            <CellChanges before={change.before} after={change.after} />
          </div>
        </div>
      ))}
      {(shown < changes.length || onMore) && (
        <Button variant="ghost" className="h-9 w-full rounded-t-none" onClick={showMore}>
          {t.loadMore}
        </Button>
      )}
    </div>
  );
}
