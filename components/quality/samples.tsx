import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { useMessages } from '@/components/i18n';
import { qualityMessages } from './messages';
import type { SampleOutput } from './report';

export function RowQuote({ row, aside = row.note }: { row: SampleOutput; aside?: ReactNode }) {
  const t = useMessages(qualityMessages);
  return (
    <span className="block min-w-0 flex-1 text-left">
      <span className="flex items-center justify-between gap-3 text-faint text-xs">
        <span className="shrink-0 tabular-nums">{t.row(row.number)}</span>
        <span className="truncate">{aside}</span>
      </span>
      <span className="wrap-anywhere line-clamp-2">{row.input || t.emptyCell}</span>
      <span className="wrap-anywhere line-clamp-3 text-muted">{row.output || t.emptyCell}</span>
    </span>
  );
}

/** The first rows of a finding or a waiver, folded. */
export function SampleList({ samples, count }: { samples: SampleOutput[]; count: number }) {
  const t = useMessages(qualityMessages);
  return (
    <details className="group">
      <summary className="flex w-fit cursor-pointer list-none items-center gap-0.5 text-muted text-xs hover:text-ink">
        <ChevronRight className="size-3.5 transition-transform group-open:rotate-90" />
        {t.showRows}
      </summary>
      <ul className="mt-2 max-h-80 divide-y overflow-y-auto rounded-md border bg-subtle *:px-3 *:py-2">
        {samples.map((row) => (
          <li key={row._id}>
            <RowQuote row={row} />
          </li>
        ))}
        {count > samples.length && <li className="text-faint text-xs">{t.moreRows(count - samples.length)}</li>}
      </ul>
    </details>
  );
}
