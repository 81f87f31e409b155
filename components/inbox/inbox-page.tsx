'use client';

import { CheckCheck, Lock } from 'lucide-react';
import { useState } from 'react';
import { useList, useRead, useUrlState, useWrite } from '../api';
import { environmentName, useLocale, useMessages } from '../i18n';
import { Button, Callout, EmptyCard, EmptyState, PageLayout, RelativeTime, Tabs, useLock } from '../ui';
import { ActionCard } from './action-card';
import { InboxHistory } from './history';
import { inboxMessages } from './messages';
import { InboxCardList, POLL_MS } from './parts';
import { PartlySentCard, ReplyCard } from './reply-card';
import { useSeen } from './steady';

const WAITING = { waiting: 'true', limit: 20 };

function Alerts() {
  const t = useMessages(inboxMessages);
  const locale = useLocale();
  const alerts = useRead('GET /inbox/alerts', { limit: 5 }, { everyMs: POLL_MS });
  const acknowledge = useWrite('POST /inbox/alerts/{id}/acknowledge');
  const seen = useSeen(String(alerts.data?.items.map(({ id }) => id)));
  return alerts.data?.items.map(({ id, kind, name, count, environment, createdAt }) => (
    <Callout
      key={id}
      tone="warn"
      title={t[kind](name, count)}
      action={
        <Button size="sm" permission="action:confirm" disabled={!seen} onClick={() => acknowledge.mutate({ id })}>
          {t.acknowledge}
        </Button>
      }
    >
      {environmentName(environment, locale)} · <RelativeTime at={createdAt} />
    </Callout>
  ));
}

function WaitingActions() {
  const t = useMessages(inboxMessages);
  const list = useList('GET /actions', WAITING, { everyMs: POLL_MS });
  return (
    <InboxCardList
      list={list}
      empty={<EmptyState icon={CheckCheck} title={t.noActions} description={t.noActionsHint} />}
    >
      {(action) => <ActionCard action={action} />}
    </InboxCardList>
  );
}

function WaitingReplies() {
  const t = useMessages(inboxMessages);
  const list = useList('GET /inbox/replies', WAITING, { everyMs: POLL_MS });
  const deliverable = list.data?.pages[0]?.deliverable ?? false;
  return (
    <div className="flex flex-col gap-4">
      {list.items?.some(({ viaChannel }) => !viaChannel) && !deliverable && <Callout>{t.noChannel}</Callout>}
      <InboxCardList
        list={list}
        empty={<EmptyState icon={CheckCheck} title={t.noReplies} description={t.noRepliesHint} />}
      >
        {(held) =>
          held.unreached.length ? (
            <PartlySentCard held={held} />
          ) : (
            <ReplyCard held={held} deliverable={deliverable || held.viaChannel} />
          )
        }
      </InboxCardList>
    </div>
  );
}

export function InboxPage() {
  const t = useMessages(inboxMessages);
  const lock = useLock('conversation:read');
  const [chosen, setFilters] = useUrlState({ tab: '' });
  const { data: counts, isFetching } = useRead('GET /inbox', {}, { everyMs: POLL_MS });
  // It opens where something waits, and then stays put, so that nothing else comes under the pointer.
  const busiest = counts?.replies && !counts.actions ? 'replies' : 'actions';
  const [opened, setOpened] = useState<string>();
  if (!opened && counts && !isFetching) setOpened(busiest);
  const tab = chosen.tab || opened || busiest;
  const tabs = [
    { value: 'actions', label: t.actions, count: counts?.actions || undefined },
    { value: 'replies', label: t.replies, count: counts?.replies || undefined },
    { value: 'history', label: t.history },
  ];
  return (
    <PageLayout title={t.inbox} description={t.intro}>
      <Alerts />
      {lock ? (
        <EmptyCard icon={Lock} title={lock} />
      ) : (
        <Tabs value={tab} onValue={(tab) => setFilters({ tab })} tabs={tabs}>
          {tab === 'history' ? <InboxHistory /> : tab === 'replies' ? <WaitingReplies /> : <WaitingActions />}
        </Tabs>
      )}
    </PageLayout>
  );
}
