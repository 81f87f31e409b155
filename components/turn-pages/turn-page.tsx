'use client';

import { ChartGantt } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { isShortened } from '@/lib/domain/conversation/shortened-trace';
import { useRead, useRouteId } from '../api';
import { AddToCorpus } from '../corpora/add-to-corpus';
import { useFormat, useMessages } from '../i18n';
import { useRatios } from '../known-ratios/use-ratios';
import { turnMessages } from '../turns/messages';
import { historyInTrace } from '../turns/sent-messages';
import { TraceView } from '../turns/trace-view';
import { Badge, Bubble, Callout, Card, ChatView, Loaded, PageLayout } from '../ui';
import { ReplayView } from './replay';
import { traceHref } from './timeline';
import { TurnBadges } from './turn-badges';
import { TurnDetails } from './turn-details';

export function TurnPage() {
  const t = useMessages(turnMessages);
  const { dateTime } = useFormat();
  const query = useRead('GET /turns/{requestId}', { requestId: useRouteId() });
  const { data } = query;
  const ratios = useRatios();
  const filters = useSearchParams().toString();

  return (
    <PageLayout
      title={t.turn}
      description={data && dateTime(data.startedAt)}
      badges={
        data && (
          <>
            {!data.bundle && <Badge>{t.passedThrough}</Badge>}
            <TurnBadges turns={[data]} ratios={ratios} />
          </>
        )
      }
      actions={
        data?.question &&
        !isShortened(data.trace) && (
          <>
            <ReplayView turn={data} />
            <AddToCorpus
              requestId={data.requestId}
              input={data.question}
              output={data.reply}
              history={historyInTrace(data.trace)}
              prompt={data.bundle ? data.prompt : undefined}
            />
          </>
        )
      }
      back={{ href: filters ? `/turns?${filters}` : '/turns', label: t.turns }}
    >
      <Loaded query={query}>
        {(turn) => (
          <div className="grid items-start gap-6 lg:grid-cols-[minmax(0,1fr)_20rem]">
            <div className="flex min-w-0 flex-col gap-6">
              {turn.traceId && turn.turnsInTrace > 1 && (
                <Callout
                  tone="accent"
                  icon={ChartGantt}
                  link={{ href: traceHref(turn.traceId, filters), label: t.openTimeline }}
                >
                  {t.partOfTrace(turn.turnsInTrace)}
                </Callout>
              )}
              {isShortened(turn.trace) && (
                <Callout tone="warn" title={t.shortened}>
                  {t.shortenedHint}
                </Callout>
              )}
              <Card>
                <ChatView>
                  {turn.question && <Bubble from="customer">{turn.question}</Bubble>}
                  {turn.reply && <Bubble from="bot">{turn.reply}</Bubble>}
                  {turn.trace.toolCalls?.map(({ id, function: call }) => (
                    <Bubble key={id} from="note" label={turn.bundle ? t.action : t.toolCall}>
                      {call.name}({call.arguments})
                    </Bubble>
                  ))}
                </ChatView>
                {turn.error && (
                  <Callout tone="danger" title={t.failed}>
                    {turn.trace.error ?? turn.error}
                  </Callout>
                )}
              </Card>
              <TraceView trace={turn.trace} />
            </div>
            <TurnDetails turn={turn} />
          </div>
        )}
      </Loaded>
    </PageLayout>
  );
}
