'use client';

import { MessagesSquare, Stethoscope, X } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { FeedbackKind } from '@/lib/domain/ratio/feedback';
import { useList, useUrlState } from '../api';
import { useFormat, useLocale, useMessages } from '../i18n';
import { PeriodFilter, ScopeFilters } from '../ratios/filters';
import { ratioMessages } from '../ratios/messages';
import { useSymptoms } from '../ratios/metrics';
import { DEFAULT_SCOPE, selectionOf, triageHref } from '../ratios/scope';
import { GUARD_NAMES } from '../turns/guard-names';
import { turnMessages } from '../turns/messages';
import {
  Button,
  Callout,
  DataTable,
  EmptyState,
  LinkButton,
  optionsFor,
  PageLayout,
  SearchInput,
  Select,
  Toolbar,
} from '../ui';
import { rowHref, rowsOf } from './timeline';
import { useTurnColumns } from './turn-columns';

const PAGE = 50;
const SEARCHES = ['text', 'user', 'conversation', 'requestId', 'trace'] as const;

export function TurnsPage() {
  const t = useMessages(turnMessages);
  const r = useMessages(ratioMessages);
  const locale = useLocale();
  const format = useFormat();
  const [filters, setFilters] = useUrlState({
    ...DEFAULT_SCOPE,
    q: '',
    by: 'text',
    ratio: '',
    guard: '',
    feedback: '',
    retried: '',
    slowerThan: '',
    shortest: '',
    longest: '',
  });
  const { q, guard, from } = filters;
  const ratio = filters.ratio || undefined;
  const symptoms = useSymptoms();
  const feedback = FeedbackKind.safeParse(filters.feedback).data;
  const [retried, slowerThan] = [filters.retried === 'true' || undefined, Number(filters.slowerThan) || undefined];
  // A turn's page carries the list's filters, for its way back.
  const search = useSearchParams().toString();
  const [shortest, longest] = [Number(filters.shortest) || 0, Number(filters.longest) || undefined];
  const by = SEARCHES.find((search) => search === filters.by) ?? 'text';
  const turns = useList('GET /turns', {
    ...selectionOf(filters),
    [by]: q.trim(),
    ratio,
    guard,
    feedback,
    retried,
    slowerThan,
    shortest,
    longest,
    limit: PAGE,
  });
  const columns = useTurnColumns();
  const lastPage = turns.data?.pages.at(-1);
  const stoppedAt = lastPage && lastPage.items.length < PAGE && lastPage.next;

  return (
    <PageLayout
      title={t.turns}
      description={t.description}
      actions={
        ratio && (
          <LinkButton icon={Stethoscope} href={triageHref(selectionOf(filters), ratio)}>
            {r.why}
          </LinkButton>
        )
      }
    >
      <Toolbar>
        <Select
          label={t.searchBy}
          value={by}
          onValue={(value) => setFilters({ by: value })}
          options={optionsFor(SEARCHES, t)}
        />
        <SearchInput value={q} onValue={(value) => setFilters({ q: value })} placeholder={t.search} />
        <span className="grow max-sm:hidden" />
        <PeriodFilter scope={filters} onChange={setFilters} />
      </Toolbar>
      <Toolbar className="-mt-3">
        <ScopeFilters scope={filters} onChange={setFilters} />
        <Select
          label={t.behaviour}
          value={ratio ?? ''}
          onValue={(value) => setFilters({ ratio: value })}
          none={t.anyBehaviour}
          options={symptoms.map(({ id, name }) => ({ value: id, label: name[locale] }))}
        />
        <Select
          label={t.guard}
          value={guard}
          onValue={(value) => setFilters({ guard: value })}
          none={t.anyGuard}
          options={[...GUARD_NAMES].map(([value, name]) => ({ value, label: name[locale] }))}
        />
        <Select
          label={t.feedback}
          value={feedback ?? ''}
          onValue={(value) => setFilters({ feedback: value })}
          none={t.anyFeedback}
          options={optionsFor(FeedbackKind.options, t)}
        />
        {retried && (
          <Button icon={X} tooltip={r.clearFilter} onClick={() => setFilters({ retried: '' })}>
            {t.retried}
          </Button>
        )}
        {slowerThan && (
          <Button icon={X} tooltip={r.clearFilter} onClick={() => setFilters({ slowerThan: '' })}>
            {t.slowerThan(format.duration(slowerThan))}
          </Button>
        )}
        {Boolean(shortest || longest) && (
          <Button icon={X} tooltip={r.clearFilter} onClick={() => setFilters({ shortest: '', longest: '' })}>
            {r.characters(shortest, longest ?? null)}
          </Button>
        )}
      </Toolbar>
      {stoppedAt && <Callout>{t.searchedBackTo(format.dateTime(Number.parseInt(stoppedAt, 10)))}</Callout>}
      <DataTable
        label={t.turns}
        query={{ ...turns, items: turns.items && rowsOf(turns.items) }}
        rowKey={({ latest }) => latest.requestId}
        href={(row) => rowHref(row, search)}
        filtered={Boolean(q || ratio || guard || feedback || retried || slowerThan || from || shortest || longest)}
        empty={<EmptyState icon={MessagesSquare} title={t.noTraffic} description={t.noneHint} />}
        columns={columns}
      />
    </PageLayout>
  );
}
