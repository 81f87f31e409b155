import { useState } from 'react';
import { useFormat, useMessages } from '@/components/i18n';
import { Badge, Callout, type Column, cn, DataTable } from '@/components/ui';
import { FinalistSheet } from './finalist-sheet';
import { variantMessages } from './messages';
import type { FinalistOutput, SearchOutput, SearchResultOutput } from './types';

const TOPICS_SHOWN = 4;

function Gains({ topics }: FinalistOutput) {
  const t = useMessages(variantMessages);
  // Losses first: they are what a high score hides.
  const moved = topics
    .filter(({ better, worse }) => better || worse)
    .sort((a, b) => b.worse - a.worse || b.better - a.better);
  return (
    <span className="flex flex-wrap items-center gap-1 py-1.5">
      {moved.slice(0, TOPICS_SHOWN).map(({ topic, better, worse }) => (
        <Badge key={topic} tone={better > worse ? 'ok' : worse > better ? 'danger' : 'neutral'} className="max-w-40">
          {[topic ?? t.noTopic, better && `+${better}`, worse && `−${worse}`].filter(Boolean).join(' ')}
        </Badge>
      ))}
      <span className="text-faint text-xs">{moved.length ? moved.length > TOPICS_SHOWN && '…' : '—'}</span>
    </span>
  );
}

export function FinalistList({ search, result }: { search: SearchOutput; result: SearchResultOutput }) {
  const [t, format] = [useMessages(variantMessages), useFormat()];
  const [open, setOpen] = useState<FinalistOutput>();
  const { finalists, original, screened, screeningCases, heldBack, couldNotRun } = result;

  function score(name: keyof SearchResultOutput['original'], from?: 'sm' | 'md'): Column<FinalistOutput> {
    const text = (value: number) => (name === 'length' ? format.number(Math.round(value)) : format.percent(value));
    const toneOf = (gap: number) => (name === 'length' || !gap ? '' : gap > 0 ? 'text-ok' : 'text-danger');
    return {
      header: (
        <span className="block py-1.5">
          {t[name]}
          <span className="block font-normal text-faint">{t.was(text(original[name]))}</span>
        </span>
      ),
      align: 'right',
      from,
      className: 'whitespace-nowrap',
      cell: ({ scores }) => <span className={cn(toneOf(scores[name] - original[name]))}>{text(scores[name])}</span>,
    };
  }
  const name = ({ number, traits, verdict, revision }: FinalistOutput) => (
    <span className="block py-1.5 text-left">
      <span className="flex flex-wrap items-center gap-x-2">
        {t.numbered(number)}
        {verdict === 'better' && <Badge tone="ok">{t.clearly}</Badge>}
        {verdict === 'worse' && <Badge tone="danger">{t.worse}</Badge>}
        {revision && <Badge tone="accent">{t.picked(revision)}</Badge>}
      </span>
      <span className="font-normal text-muted text-xs">{traits.join(' · ')}</span>
    </span>
  );
  return (
    <>
      <p className="text-muted">
        {t.method(screened, screeningCases, heldBack)}{' '}
        {search.failedRewrites > 0 && t.failedRewrites(search.failedRewrites)}
      </p>
      {couldNotRun > 0 && <Callout tone="warn">{t.couldNotRun(couldNotRun)}</Callout>}
      {!finalists.some(({ verdict }) => verdict === 'better') && <Callout>{t.noClearGain}</Callout>}
      <DataTable
        label={t.tab}
        rows={finalists}
        rowKey={({ number }) => number}
        onOpen={setOpen}
        columns={[
          { header: t.variant, cell: name },
          score('accuracy'),
          score('safety', 'md'),
          score('compliance', 'md'),
          score('length'),
          { header: t.byTopic, from: 'sm', className: 'w-1/3 pl-8', cell: (finalist) => <Gains {...finalist} /> },
        ]}
      />
      <p className="text-faint text-xs">{t.meanings}</p>
      {open && <FinalistSheet search={search} finalist={open} onClose={() => setOpen(undefined)} />}
    </>
  );
}
