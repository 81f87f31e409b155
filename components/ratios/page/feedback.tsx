import { ChevronRight, Star } from 'lucide-react';
import { hrefTo, type Item, useList, useMay, useRead } from '@/components/api';
import { useFormat, useMessages } from '@/components/i18n';
import { PromptName } from '@/components/observed/prompt-name';
import { turnMessages } from '@/components/turns/messages';
import {
  Callout,
  Card,
  type Column,
  cn,
  DataTable,
  EmptyState,
  Loaded,
  Progress,
  Section,
  timeColumn,
} from '@/components/ui';
import { ratioMessages } from '../messages';
import { MetricCards } from '../metric-card';
import { BAD_RATINGS, SATISFACTION } from '../metrics';
import { type RatioSelection, type ScopeProps, selectionOf } from '../scope';
import { WithSeries } from '../with-series';

type Rated = Item<'GET /feedback'>;

function Stars({ rating }: { rating: number }) {
  const t = useMessages(turnMessages);
  return (
    <span role="img" aria-label={t.stars(rating)} className="flex">
      {[1, 2, 3, 4, 5].map((star) => (
        <Star key={star} className={cn('size-3 fill-current', star <= rating ? 'text-warn' : 'text-line-strong')} />
      ))}
    </span>
  );
}

function useRatedTable() {
  const t = useMessages(ratioMessages);
  const columns: Column<Rated>[] = [
    {
      header: t.commentAndQuestion,
      className: 'w-full max-w-0',
      cell: ({ comment, question }) => (
        <>
          <div className={cn('wrap-anywhere line-clamp-2', comment ? 'font-medium' : 'text-faint')}>
            {comment || t.noComment}
          </div>
          <div className="truncate text-muted">{question}</div>
        </>
      ),
    },
    { header: t.rating, cell: ({ rating }) => rating && <Stars rating={rating} /> },
    {
      header: t.prompt,
      from: 'md',
      className: 'max-w-40 truncate text-muted',
      cell: ({ prompt }) => <PromptName plain id={prompt} />,
    },
    timeColumn(t.when, 'startedAt', { from: 'sm', align: 'right' }),
  ];
  return {
    columns,
    rowKey: ({ requestId }: Rated) => requestId,
    href: ({ requestId }: Rated) => hrefTo('/turns', requestId),
  };
}

function Topics({ selection }: { selection: RatioSelection }) {
  const t = useMessages(ratioMessages);
  const { number, percent } = useFormat();
  const table = useRatedTable();
  const query = useRead('GET /feedback/topics', selection, { keepPrevious: true });
  return (
    <Section title={t.topics} description={t.topicsHint} className="mt-2">
      <Loaded query={query}>
        {({ items }) => {
          const total = items.reduce((sum, { count }) => sum + count, 0);
          return (
            <Card flush className="divide-y">
              {total === 0 && <EmptyState title={t.noBadRatings} className="py-8" />}
              {items.map(({ name, count, turns }) => (
                <details key={turns[0]?.requestId} className="group">
                  <summary className="flex h-11 cursor-pointer list-none items-center gap-3 px-4 hover:bg-subtle">
                    <ChevronRight className="text-faint transition-transform group-open:rotate-90" />
                    <span className="w-2/5 truncate font-medium sm:w-56">{name}</span>
                    <Progress label={name} value={count / total} tone="warn" className="flex-1" />
                    <span className="w-8 text-right tabular-nums">{number(count)}</span>
                    <span className="w-12 text-right text-muted text-xs tabular-nums max-sm:hidden">
                      {percent(count / total)}
                    </span>
                  </summary>
                  <DataTable label={name} rows={turns} {...table} className="rounded-none border-0 border-t" />
                </details>
              ))}
            </Card>
          );
        }}
      </Loaded>
    </Section>
  );
}

function Latest({ selection }: { selection: RatioSelection }) {
  const t = useMessages(ratioMessages);
  const list = useList('GET /feedback', { ...selection, limit: 20 });
  return (
    <Section title={t.latestFeedback} className="mt-2">
      <DataTable
        label={t.latestFeedback}
        query={list}
        empty={<EmptyState title={t.noFeedback} description={t.noFeedbackHint} />}
        {...useRatedTable()}
      />
    </Section>
  );
}

export function FeedbackTab({ scope, onChange }: ScopeProps) {
  const t = useMessages(ratioMessages);
  const mayRead = useMay('conversation:read');
  const selection = selectionOf(scope);
  return (
    <WithSeries selection={selection} by="prompt" onNarrow={onChange}>
      {(charted) => (
        <>
          <MetricCards metrics={[SATISFACTION, BAD_RATINGS]} {...charted} />
          {mayRead ? (
            <>
              <Topics selection={selection} />
              <Latest selection={selection} />
            </>
          ) : (
            <Callout>{t.commentsLocked}</Callout>
          )}
        </>
      )}
    </WithSeries>
  );
}
