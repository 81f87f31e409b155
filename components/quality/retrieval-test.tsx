import { SearchX } from 'lucide-react';
import { useState } from 'react';
import { type Output, useRead } from '@/components/api';
import { useFormat, useLocale, useMessages } from '@/components/i18n';
import { Callout, EmptyState, Loaded, Progress, SearchInput } from '@/components/ui';
import { useDebounced } from '@/components/ui/use-debounced';
import { qualityMessages } from './messages';
import type { DraftProps } from './report';
import { RowQuote } from './samples';

type Found = Output<'POST /corpora/{id}/search'>;
type Props = DraftProps & { onShowRows(ids: string[], label: string): void };

function MeaningNote({ model, state, ready, note }: NonNullable<Found['embeddings']>) {
  const t = useMessages(qualityMessages);
  const format = useFormat();
  const locale = useLocale();
  const states = {
    used: undefined,
    preparing: t.embedding(format.percent(ready)),
    failed: t.embeddingFailed(model),
    skipped: t.embeddingSkipped,
  };
  const text = note?.[locale] ?? states[state];
  if (!text) return null;
  return (
    <Callout tone={state === 'failed' ? 'warn' : 'neutral'} title={note && states[state]} className="wrap-anywhere">
      {text}
    </Callout>
  );
}

function Matches({ items, onOpen }: { items: Found['items']; onOpen(id: string, label: string): void }) {
  const t = useMessages(qualityMessages);
  if (!items.length) return <EmptyState icon={SearchX} title={t.nothingClose} description={t.nothingCloseNote} />;
  return (
    <>
      <p className="text-muted text-xs">{t.wouldUse(items.length)}</p>
      <ol className="divide-y overflow-hidden rounded-lg border">
        {items.map((row) => (
          <li key={row._id}>
            <button
              type="button"
              className="flex w-full px-3 py-2 hover:bg-hover"
              onClick={() => onOpen(row._id, t.row(row.number))}
            >
              <RowQuote row={row} aside={<Progress label={t.closeness} value={row.score} className="w-14" />} />
            </button>
          </li>
        ))}
      </ol>
    </>
  );
}

/** Shows which rows a question would bring to the model, unsaved edits included. */
export function RetrievalTest({ corpus, base, edits, onShowRows }: Props) {
  const t = useMessages(qualityMessages);
  const [question, setQuestion] = useState('');
  const asked = question.trim() !== '';
  const search = useRead(
    'POST /corpora/{id}/search',
    { id: corpus, base, edits: useDebounced(edits, 500), question },
    { enabled: asked, keepPrevious: true, everyMs: (found) => found?.embeddings?.state === 'preparing' && 2000 },
  );
  return (
    <div className="flex flex-col gap-3">
      <SearchInput value={question} onValue={setQuestion} placeholder={t.questionHint} className="w-full sm:w-full" />
      {asked ? (
        <Loaded query={search}>
          {({ items, embeddings }) => (
            <>
              {embeddings && <MeaningNote {...embeddings} />}
              <Matches items={items} onOpen={(id, label) => onShowRows([id], label)} />
            </>
          )}
        </Loaded>
      ) : (
        <p className="text-muted text-xs">{t.tryIntro}</p>
      )}
    </div>
  );
}
