import { useState } from 'react';
import { hrefTo, type Item, useRead } from '../api';
import { useMessages } from '../i18n';
import { Bubble, Callout, ChatView, type ColorTone, ProblemNote, RelativeTime, useLock, Waiting } from '../ui';
import { connectMessages } from './messages';
import { TEST_USER } from './snippets';

type Selection = { prompt: string; environment: string; user?: string };

/** The latest turn, unless it was there when the page opened. The browser's clock could not tell. */
function useNewTurn(selection: Selection, enabled: boolean) {
  const { data, error, isFetchedAfterMount } = useRead(
    'GET /turns',
    { ...selection, limit: 1 },
    { enabled, everyMs: 1500 },
  );
  const of = JSON.stringify(selection);
  const [before, setBefore] = useState<{ of: string; requestId?: string }>();
  const latest = data?.items[0];
  if (before?.of !== of && data && isFetchedAfterMount) setBefore({ of, requestId: latest?.requestId });
  return { error, latest, turn: before?.of === of && latest?.requestId !== before.requestId ? latest : undefined };
}

/** The snippet's request as it comes in, or else the latest of any other. `latest` may be from before. */
export function useFirstRequest(selection: Selection) {
  const lock = useLock('conversation:read');
  const tests = useNewTurn({ ...selection, user: TEST_USER }, !lock);
  const all = useNewTurn(selection, !lock);
  return { lock, error: all.error, latest: all.latest, turn: tests.turn ?? all.turn };
}

/** What was said in a turn, or why it failed. */
export function ArrivedTurn({ turn, tone, title }: { turn: Item<'GET /turns'>; tone?: ColorTone; title?: string }) {
  const t = useMessages(connectMessages);
  const { requestId, error } = turn;
  const cause = useRead('GET /turns/{requestId}', { requestId }, { enabled: Boolean(error) }).data?.trace.error;
  return (
    <>
      <Callout
        tone={error ? 'danger' : tone}
        title={error ? t.failed : title}
        link={{ href: hrefTo('/turns', requestId), label: error ? t.seeFailure : t.seeTurn }}
      >
        {error && <span className="wrap-anywhere">{cause ?? error}</span>}
      </Callout>
      <ChatView className="text-ink">
        <Bubble from="customer" footer={<RelativeTime at={turn.startedAt} />}>
          {turn.question || '–'}
        </Bubble>
        {turn.reply && (
          <Bubble from="bot" footer={turn.model}>
            {turn.reply}
          </Bubble>
        )}
      </ChatView>
    </>
  );
}

export function FirstRequestStatus({ lock, error, turn }: ReturnType<typeof useFirstRequest>) {
  const t = useMessages(connectMessages);
  if (lock) return lock;
  if (error) return <ProblemNote error={error} />;
  if (!turn) return <Waiting>{t.waiting}</Waiting>;
  const ours = turn.user === TEST_USER;
  return <ArrivedTurn turn={turn} tone={ours ? 'ok' : 'neutral'} title={ours ? t.arrived : t.others} />;
}
