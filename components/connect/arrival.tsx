'use client';

import { hrefTo, useRead } from '../api';
import { useMessages } from '../i18n';
import { Bubble, Callout, Chat, LinkButton, ProblemNote, RelativeTime, Spinner, useLock } from '../ui';
import { messages } from './messages';
import { TEST_USER } from './snippets';

/** The snippet's request as it comes in, or else the latest of any other. */
export function Arrival(selection: { prompt: string; environment: string; from?: string }) {
  const t = useMessages(messages);
  const lock = useLock('conversation:read');
  const options = { enabled: !lock, everyMs: 1500 };
  const tests = useRead('GET /turns', { ...selection, user: TEST_USER, limit: 1 }, options);
  const all = useRead('GET /turns', { ...selection, limit: 1 }, options);
  const turn = tests.data?.items[0] ?? all.data?.items[0];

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
        action={
          <LinkButton size="sm" href={hrefTo('/turns', turn.requestId)}>
            {t.trace}
          </LinkButton>
        }
      >
        {turn.error}
      </Callout>
      <Chat className="text-ink">
        <Bubble from="customer" footer={<RelativeTime at={turn.startedAt} />}>
          {turn.question}
        </Bubble>
        {turn.reply && (
          <Bubble from="bot" footer={turn.model}>
            {turn.reply}
          </Bubble>
        )}
      </Chat>
    </>
  );
}
