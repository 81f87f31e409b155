'use client';

import { ChartGantt } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { FRESH, useList, useRouteId } from '../api';
import { useFormat, useMessages } from '../i18n';
import { turnMessages } from '../turns/messages';
import { Bubble, Callout, Card, ChatView, EmptyCard, Loaded, LoadMore, PageLayout, Stat } from '../ui';
import { type ListedTurn, timelineOf } from './timeline';
import { Waterfall } from './waterfall';

function TraceSummary({ turns, search }: { turns: ListedTurn[]; search: string }) {
  const t = useMessages(turnMessages);
  const format = useFormat();
  const timeline = timelineOf(turns);
  const { steps, totalMs, appMs, cost, unpriced } = timeline;
  const question = steps.find(({ turn }) => turn.question)?.turn.question;
  const reply = steps.at(-1)?.turn.reply;
  const failed = turns.filter(({ error }) => error).length;
  const toolCalls = turns.flatMap(({ tools }) => tools ?? []).length;
  return (
    <>
      <Card className="grid grid-cols-2 gap-4 sm:grid-cols-4">
        <Stat label={t.totalTime} value={format.duration(totalMs)} hint={t.ofWhichApp(format.duration(appMs))} />
        <Stat
          label={t.totalCost}
          value={cost === undefined ? '–' : format.cost(cost)}
          hint={unpriced > 0 && t.unpriced(unpriced)}
        />
        <Stat
          label={t.steps}
          value={format.number(steps.length)}
          hint={failed > 0 && <span className="text-danger">{t.failedSteps(failed)}</span>}
        />
        <Stat label={t.toolCalls} value={format.number(toolCalls)} />
      </Card>
      {(question || reply) && (
        <Card>
          <ChatView>
            {question && <Bubble from="customer">{question}</Bubble>}
            {reply && <Bubble from="bot">{reply}</Bubble>}
          </ChatView>
        </Card>
      )}
      <Waterfall {...timeline} search={search} />
    </>
  );
}

/** The turns of one task, as one timeline. */
export function TracePage() {
  const t = useMessages(turnMessages);
  const { dateTime } = useFormat();
  const trace = useRouteId();
  const search = useSearchParams().toString();
  const query = useList('GET /turns', { trace, limit: 500 }, FRESH);
  const { items = [] } = query;
  const first = items.at(-1);
  return (
    <PageLayout
      title={t.traceTitle}
      description={
        <>
          {first && `${dateTime(first.startedAt)} · `}
          <span className="wrap-anywhere font-mono text-xs">{trace}</span>
        </>
      }
      back={{ href: search ? `/turns?${search}` : '/turns', label: t.turns }}
    >
      {query.hasNextPage && (
        <Callout tone="warn" action={<LoadMore list={query} />}>
          {t.latestSteps(items.length)}
        </Callout>
      )}
      <Loaded query={query}>
        {() =>
          first ? (
            <TraceSummary turns={items} search={search} />
          ) : (
            <EmptyCard icon={ChartGantt} title={t.noSteps} description={t.noStepsHint} />
          )
        }
      </Loaded>
    </PageLayout>
  );
}
