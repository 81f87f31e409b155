import { useMemo, useState } from 'react';
import { defineMessages, plural, useMessages } from '../i18n';
import { cn } from './cn';
import { type DiffLine, type DiffPiece, diffLines, markWords } from './diff-lines';

const messages = defineMessages({
  unchanged: (count: number) => ({ en: `Show ${plural(count, 'unchanged line')}`, zh: `展开 ${count} 行未改动的内容` }),
});

const CONTEXT_LINES = 2;
const KINDS = {
  same: { sign: '', row: 'text-muted', ink: '', Mark: 'span', mark: '' },
  added: { sign: '+', row: 'bg-ok-soft', ink: 'text-ok', Mark: 'ins', mark: 'bg-ok/25' },
  removed: { sign: '−', row: 'bg-danger-soft', ink: 'text-danger', Mark: 'del', mark: 'bg-danger/25' },
} as const;

function Line({ kind, pieces, number }: { kind: DiffLine['kind']; pieces: DiffPiece[]; number?: number }) {
  const { sign, row, ink, Mark, mark } = KINDS[kind];
  return (
    <div data-diff={kind} className={cn('flex px-2 py-0.5', row)}>
      {number && (
        <span className="w-7 shrink-0 select-none pr-2 text-right text-faint text-xs tabular-nums leading-[inherit]">
          {number}
        </span>
      )}
      <span className={cn('w-4 shrink-0 select-none', ink)}>{sign}</span>
      <span className="wrap-anywhere min-h-lh min-w-0 whitespace-pre-wrap">
        {[...pieces.entries()].map(([place, { text, marked }]) =>
          marked ? (
            <Mark key={place} className={cn('rounded-xs no-underline', mark)}>
              {text}
            </Mark>
          ) : (
            text
          ),
        )}
      </span>
    </div>
  );
}

type Props = { before: string; after: string; className?: string };

/** Line by line, with changed words marked and long unchanged stretches folded. */
export function TextDiff({ before, after, mono, className }: Props & { mono?: boolean }) {
  const t = useMessages(messages);
  const [unfolded, setUnfolded] = useState(false);
  const lines = useMemo(() => diffLines(before, after), [before, after]);
  const shown = lines.map(
    (_, at) =>
      unfolded ||
      lines.slice(Math.max(0, at - CONTEXT_LINES), at + CONTEXT_LINES + 1).some(({ kind }) => kind !== 'same'),
  );
  return (
    <div className={cn('min-w-0 overflow-hidden rounded-lg border', mono && 'font-mono text-xs leading-5', className)}>
      {lines.map((line, at) => {
        const key = `${line.kind}${line.number}`;
        if (shown[at]) return <Line key={key} {...line} />;
        if (shown[at - 1] === false) return null;
        const end = shown.indexOf(true, at);
        return (
          <button
            key={key}
            type="button"
            onClick={() => setUnfolded(true)}
            className="block w-full bg-subtle py-1 font-sans text-faint text-xs -outline-offset-2 hover:text-ink"
          >
            {t.unchanged((end < 0 ? lines.length : end) - at)}
          </button>
        );
      })}
    </div>
  );
}

/** One cell or value, before and after. */
export function WordDiff({ before, after }: Pick<Props, 'before' | 'after'>) {
  const marked = useMemo(() => markWords(before, after), [before, after]);
  return (
    <div className="min-w-0 overflow-hidden rounded-md">
      {before && <Line kind="removed" pieces={after ? marked.before : [{ text: before, marked: false }]} />}
      {after && <Line kind="added" pieces={before ? marked.after : [{ text: after, marked: false }]} />}
    </div>
  );
}
