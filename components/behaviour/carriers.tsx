import { BookOpen, FileText } from 'lucide-react';
import Link from 'next/link';
import { hrefTo } from '../api';
import { useMessages } from '../i18n';
import { MarkedText } from './marked-text';
import { behaviourMessages } from './messages';
import type { ChangeOutput } from './types';

type Carrier = ChangeOutput['carriers'][number];

const WORDS = { examples: 'inExamples', knowledge: 'inKnowledge', prompt: 'inPrompt' } as const;

/** Opens the corpus on just these rows, or on a search where there are too many to name. */
function hrefOf({ kind, id, count, rowIds }: Carrier, phrase: string) {
  if (kind === 'prompt') return hrefTo('/prompts', id);
  return `${hrefTo('/corpora', id)}?${new URLSearchParams(count > rowIds.length ? { q: phrase } : { rows: rowIds.join() })}`;
}

/** The rows and lines that may have taught the phrase. */
export function Carriers({ carriers, text: phrase }: ChangeOutput) {
  const t = useMessages(behaviourMessages);
  return carriers.map((carrier) => {
    const { kind, id, side, count, first } = carrier;
    const Icon = kind === 'prompt' ? FileText : BookOpen;
    return (
      <div key={`${kind} ${id}`} className="flex break-inside-avoid gap-2">
        <Icon className="h-lh text-faint" />
        <div className="flex min-w-0 flex-col gap-0.5">
          <p className="wrap-anywhere">
            {side === 'live' ? t.wasCarriedBy : t.carriedBy}
            <Link prefetch={false} href={hrefOf(carrier, phrase)} className="link">
              {t[WORDS[kind]](count, id)}
            </Link>
          </p>
          {[...first.entries()].map(([place, { row, rowId, ...excerpt }]) => (
            <p key={place} className="flex gap-2 text-muted text-xs">
              {row && rowId && (
                <Link
                  prefetch={false}
                  href={`${hrefTo('/corpora', id)}?row=${encodeURIComponent(rowId)}`}
                  className="shrink-0 text-faint tabular-nums hover:underline"
                >
                  {t.row(row)}
                </Link>
              )}
              <span className="wrap-anywhere min-w-0">
                <MarkedText {...excerpt} />
              </span>
            </p>
          ))}
        </div>
      </div>
    );
  });
}
