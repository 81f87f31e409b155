'use client';

import { MessagesSquare, X } from 'lucide-react';
import { RATIOS } from '@/lib/domain/ratio/meanings';
import { RatioName } from '@/lib/domain/ratio/ratio';
import { hrefTo, useList, useUrlState } from '../api';
import { common, useFormat, useLocale, useMessages } from '../i18n';
import { DEFAULT_SCOPE, PeriodFilter, ScopeFilters, selectionOf } from '../ratios/filters';
import { Button, EmptyState, Page, RelativeTime, SearchInput, Select, Table, Toolbar } from '../ui';
import { GUARD_NAMES } from './guard-names';
import { messages } from './messages';
import { BEHAVIOURS, TurnBadges } from './turn-badges';

const SEARCHES = ['text', 'user', 'conversation', 'requestId'] as const;

export function TurnsPage() {
  const t = useMessages(messages);
  const c = useMessages(common);
  const locale = useLocale();
  const format = useFormat();
  const [filters, setFilters] = useUrlState({
    ...DEFAULT_SCOPE,
    q: '',
    by: 'text',
    ratio: '',
    guard: '',
    from: '',
    to: '',
  });
  const { q, ratio, guard, from, to } = filters;
  const by = SEARCHES.find((search) => search === filters.by) ?? 'text';
  const turns = useList('GET /turns', {
    ...selectionOf(filters),
    [by]: q.trim(),
    ratio: RatioName.safeParse(ratio).data,
    guard,
    from,
    to,
    limit: 50,
  });
  const hasPeriod = Date.parse(from) < Date.parse(to);

  return (
    <Page title={t.title} description={t.description}>
      <Toolbar>
        <Select
          label={t.searchBy}
          value={by}
          onValue={(value) => setFilters({ by: value })}
          options={SEARCHES.map((value) => ({ value, label: t[value] }))}
        />
        <SearchInput value={q} onValue={(value) => setFilters({ q: value })} placeholder={c.search} />
        <span className="grow max-sm:hidden" />
        {hasPeriod ? (
          <Button icon={X} tooltip={t.clearPeriod} onClick={() => setFilters({ from: '', to: '' })}>
            {format.date(from)} {format.time(from)}–{format.time(to)}
          </Button>
        ) : (
          <PeriodFilter scope={filters} onChange={setFilters} />
        )}
      </Toolbar>
      <Toolbar className="-mt-3">
        <ScopeFilters scope={filters} onChange={setFilters} />
        <Select
          label={t.behaviour}
          value={ratio}
          onValue={(value) => setFilters({ ratio: value })}
          options={[
            { value: '', label: t.anyBehaviour },
            ...BEHAVIOURS.map((value) => ({ value, label: RATIOS[value].name[locale] })),
          ]}
        />
        <Select
          label={t.guard}
          value={guard}
          onValue={(value) => setFilters({ guard: value })}
          options={[
            { value: '', label: t.anyGuard },
            ...[...GUARD_NAMES].map(([value, name]) => ({ value, label: name[locale] })),
          ]}
        />
      </Toolbar>
      <Table
        label={t.title}
        rows={turns.items}
        query={turns}
        rowKey={({ requestId }) => requestId}
        href={({ requestId }) => hrefTo('/turns', requestId)}
        filtered={Boolean(q || ratio || guard || from)}
        empty={
          <EmptyState icon={MessagesSquare} title={t.none}>
            {t.noneHint}
          </EmptyState>
        }
        columns={[
          {
            header: t.exchange,
            className: 'w-full max-w-0',
            cell: ({ question, reply }) => (
              <>
                <div className="truncate font-medium">{question || '–'}</div>
                <div className="truncate text-muted">{reply}</div>
              </>
            ),
          },
          { header: t.behaviour, from: 'sm', className: 'min-w-36', cell: (turn) => <TurnBadges turn={turn} /> },
          { header: c.prompt, from: 'md', className: 'max-w-40 truncate text-muted', cell: ({ prompt }) => prompt },
          {
            header: t.latency,
            from: 'lg',
            align: 'right',
            className: 'whitespace-nowrap text-muted',
            cell: ({ latencyMs }) => format.duration(latencyMs),
          },
          {
            header: t.when,
            align: 'right',
            className: 'whitespace-nowrap text-muted',
            cell: ({ startedAt }) => <RelativeTime at={startedAt} />,
          },
        ]}
      />
    </Page>
  );
}
