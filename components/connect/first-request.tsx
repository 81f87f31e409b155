import { useState } from 'react';
import { hrefTo, useRead } from '../api';
import { useMessages } from '../i18n';
import { Bubble, Callout, ChatView, ProblemNote, RelativeTime, Spinner, useLock } from '../ui';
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
  const [before, setBefore] = useState<{ requestId?: string }>();
  const latest = data?.items[0];
  if (!before && data && isFetchedAfterMount) setBefore({ requestId: latest?.requestId });
  return { error, turn: before && latest?.requestId !== before.requestId ? latest : undefined };
}

/** The snippet's request as it comes in, or else the latest of any other. */
export function FirstRequestStatus(selection: Selection) {
  const t = useMessages(connectMessages);
  const lock = useLock('conversation:read');
  const tests = useNewTurn({ ...selection, user: TEST_USER }, !lock);
  const all = useNewTurn(selection, !lock);
  const turn = tests.turn ?? all.turn;

  if (lock) return lock;
  if (all.error) return <ProblemNote error={all.error} />;
  if (!turn) {
    return (
      <p
        role="status"
        className="flex items-center gap-2 rounded-lg border border-line-strong border-dashed px-3.5 py-4"
      >
        <Spinner />
        {t.waiting}
      </p>
    );
  }
  const ours = turn.user === TEST_USER;
  return (
    <>
      <Callout
        tone={turn.error ? 'danger' : ours ? 'ok' : 'neutral'}
        title={turn.error ? t.failed : ours ? t.arrived : t.others}
        link={{ href: hrefTo('/turns', turn.requestId), label: t.seeTurn }}
      >
        {turn.error}
      </Callout>
      <ChatView className="text-ink">
        <Bubble from="customer" footer={<RelativeTime at={turn.startedAt} />}>
          {turn.question}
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
