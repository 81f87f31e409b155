'use client';

import { Undo2, Vote } from 'lucide-react';
import { useState } from 'react';
import { hrefTo, useRead, useRouteId } from '@/components/api';
import { environmentName, useLocale, useMessages } from '@/components/i18n';
import {
  Badge,
  Button,
  Callout,
  Card,
  ConfirmWrite,
  cn,
  LinkButton,
  LoadingPage,
  Menu,
  MenuItem,
  PageLayout,
  RelativeTime,
} from '@/components/ui';
import { MotionBadge, STATE_TONES } from './badges';
import { ChecklistView } from './checklist';
import { committeeMessages } from './messages';
import { PolicyRows } from './policy-rows';
import { ProposalList, RevisedMotionCard } from './proposals';
import type { MotionProps } from './types';
import { VoteDialog } from './vote-dialog';
import { VotesCard } from './votes-card';

function Actions({ motion }: MotionProps) {
  const t = useMessages(committeeMessages);
  const [asking, setAsking] = useState<'vote' | 'withdraw'>();
  const onClose = () => setAsking(undefined);
  const { id, state, seat, mine, mayConclude, mayWithdraw } = motion;
  return (
    <>
      {state === 'open' && (seat || mayConclude) && (
        <Button variant={mine ? 'primary' : 'secondary'} icon={Vote} onClick={() => setAsking('vote')}>
          {mayConclude ? t.conclude : mine ? t.vote : t.changeVote}
        </Button>
      )}
      {mayWithdraw && (
        <Menu>
          <MenuItem icon={Undo2} onSelect={() => setAsking('withdraw')}>
            {t.withdraw}
          </MenuItem>
        </Menu>
      )}
      {asking === 'vote' && <VoteDialog motion={motion} onClose={onClose} />}
      {asking === 'withdraw' && (
        <ConfirmWrite
          route="POST /motions/{id}/withdraw"
          input={{ id }}
          title={t.withdraw}
          description={t.withdrawHint}
          action={t.withdraw}
          reason="optional"
          onClose={onClose}
        />
      )}
    </>
  );
}

/** Where to go once a motion has ended. */
function FollowUpLink({ motion: { revisedBy, state, kind, proposals, chosenId, prompts } }: MotionProps) {
  const t = useMessages(committeeMessages);
  const release = chosenId ?? proposals[0]?.id;
  if (revisedBy)
    return <LinkButton href={hrefTo('/governance/motions', revisedBy.id)}>{t.revisedBy(revisedBy.number)}</LinkButton>;
  if (state === 'vetoed' || state === 'rejected') {
    const href = kind === 'policy' ? '/settings/environments' : hrefTo('/prompts', prompts[0] ?? '');
    return <LinkButton href={href}>{t.revise}</LinkButton>;
  }
  return release && <LinkButton href={hrefTo('/releases', release)}>{t.toRelease}</LinkButton>;
}

function MotionView({ motion }: MotionProps) {
  const t = useMessages(committeeMessages);
  const locale = useLocale();
  const { title, number, state, kind, environment, reason, openedBy, openedAt, outcome, checklist, waived, revises } =
    motion;
  const sideBySide = kind === 'choice';
  return (
    <PageLayout
      title={title}
      back={{ href: '/governance', label: t.governance }}
      badges={
        <>
          <MotionBadge state={state} />
          <Badge>{environmentName(environment, locale)}</Badge>
        </>
      }
      description={
        <>
          {reason && <p className="wrap-anywhere whitespace-pre-wrap text-ink">{reason}</p>}
          <p>
            {t.numbered(number)} · {t.proposedBy(openedBy.name)} · <RelativeTime at={openedAt} />
          </p>
        </>
      }
      actions={<Actions motion={motion} />}
    >
      {outcome && (
        <Callout tone={STATE_TONES[state]} action={<FollowUpLink motion={motion} />}>
          <span className="wrap-anywhere">{outcome}</span>
        </Callout>
      )}
      {kind === 'review' && state === 'open' && <Callout tone="warn">{t.reviewStakes}</Callout>}
      <div className={cn('grid items-start gap-5', !sideBySide && 'lg:grid-cols-[minmax(0,1fr)_19rem]')}>
        <div className="flex min-w-0 flex-col gap-5">
          {revises && <RevisedMotionCard motion={motion} revises={revises} />}
          {waived.length > 0 && (
            <Card title={t.waived}>
              <ul className="wrap-anywhere flex list-disc flex-col gap-1 pl-4">
                {waived.map((message) => (
                  <li key={message}>{message}</li>
                ))}
              </ul>
            </Card>
          )}
          {checklist.length > 0 && (
            <Card title={t.checklist}>
              <ChecklistView
                checks={checklist}
                note={({ note }) => note && <p className="border-l-2 pl-2.5">{note}</p>}
              />
            </Card>
          )}
          {kind === 'policy' && (
            <Card title={t.policyChange}>
              <PolicyRows rows={motion.policyDifference} />
            </Card>
          )}
          <ProposalList motion={motion} />
        </div>
        <div
          className={cn(
            'min-w-0',
            sideBySide ? 'md:w-[calc(50%-0.625rem)]' : kind !== 'policy' && 'max-lg:order-first',
          )}
        >
          <VotesCard motion={motion} />
        </div>
      </div>
    </PageLayout>
  );
}

export function MotionPage() {
  const query = useRead('GET /motions/{id}', { id: useRouteId() }, { everyMs: 3000 });
  return query.data ? <MotionView motion={query.data} /> : <LoadingPage query={query} />;
}
