'use client';

import { Archive, FilePen, Inbox, Landmark, PenLine, Rocket, Split } from 'lucide-react';
import { useInboxCount } from '@/components/inbox/use-inbox-count';
import type { Task } from '@/components/ui/task-list';
import { hrefTo, type Item, useMay, useRead } from '../api';
import { environmentName, useFormat, useLocale, useMessages } from '../i18n';
import { StateBadge } from '../releases/state-badge';
import { messages } from './messages';

export const FRESH = { everyMs: 10_000 };
const PEOPLE_NAMED = 3;

/** What waits for me, what others are moving, and what nobody has released yet. */
export function useTasks() {
  const t = useMessages(messages);
  const locale = useLocale();
  const format = useFormat();
  const releases = useRead('GET /releases', { state: 'open' }, FRESH);
  const behind = useRead('GET /behind', { environment: 'production' }, FRESH);
  const motions = useRead('GET /motions', { mine: 'true' }, FRESH).data?.items ?? [];
  const retiring = useRead('GET /retirements', {}).data?.items ?? [];
  const waiting = useInboxCount();
  const confirms = useMay('action:confirm');

  function ofRelease({ id, number, prompt, environment, state, percent, paused, next }: Item<'GET /releases'>): Task {
    const names = next && !next.mine ? next.who.slice(0, PEOPLE_NAMED).map(({ name }) => name) : [];
    const where = `${prompt} #${number} · ${environmentName(environment, locale)}`;
    const running = state === 'canary' && !paused;
    return {
      key: id,
      href: hrefTo('/releases', id),
      icon: state === 'canary' ? Split : next?.step === 'sign' ? PenLine : next?.step === 'admit' ? Landmark : Rocket,
      tone: next?.step === 'alarm' ? 'danger' : next?.mine || running ? 'accent' : 'neutral',
      title: next?.message ?? prompt,
      detail: names.length ? `${where} · ${t.waitingFor(format.list(names, 'disjunction'))}` : where,
      aside: <StateBadge state={state} percent={percent} paused={paused} />,
    };
  }
  const ofUnreleased = ({ prompt, live, behind }: Item<'GET /behind'>): Task => ({
    key: prompt,
    href: hrefTo('/prompts', prompt),
    icon: FilePen,
    tone: 'neutral',
    title: prompt,
    detail: live ? t.changed(format.list(behind.map(({ id }) => id))) : t.neverLive,
  });

  const votes = motions.map(
    ({ id, title, deadline }): Task => ({
      key: id,
      href: hrefTo('/governance/motions', id),
      icon: Landmark,
      tone: 'accent',
      title,
      detail: t.voteBy(format.dateTime(deadline)),
    }),
  );

  const notices = retiring
    .filter(({ state, mine }) => mine && state === 'noticed')
    .map(
      ({ prompt, name, usedAt, archivedAt }): Task => ({
        key: `retiring ${prompt}`,
        href: hrefTo('/prompts', prompt),
        icon: Archive,
        tone: 'warn',
        title: t.retiring(name || prompt, format.date(archivedAt)),
        detail: t.retiringHint(format.date(usedAt)),
      }),
    );

  const inbox: Task = {
    key: 'inbox',
    href: '/inbox',
    icon: Inbox,
    tone: 'warn',
    title: t.inbox(waiting),
    detail: t.inboxHint,
  };

  const open = releases.data?.items ?? [];
  return {
    releases,
    mine: [
      ...(confirms && waiting ? [inbox] : []),
      ...votes,
      ...open.filter(({ next }) => next?.mine).map(ofRelease),
      ...notices,
    ],
    underWay: open.filter(({ next }) => !next?.mine).map(ofRelease),
    unreleased: (behind.data?.items ?? []).filter(({ pending }) => !pending).map(ofUnreleased),
  };
}
