import { FilePen, Inbox, Landmark, PenLine, Plug, Rocket, Split } from 'lucide-react';
import { FRESH, hrefTo, type Item, useMay, useRead } from '../api';
import { environmentName, useFormat, useLocale, useMessages } from '../i18n';
import { useInboxCount } from '../inbox/use-inbox-count';
import { promptHref } from '../observed/prompt-name';
import { switchMessages, useUnswitched } from '../observed/switch-note';
import { ReleaseStateBadge } from '../releases/state-badge';
import { byOrder, useSlot } from '../slots';
import type { HomeTask } from '../ui/task-list';
import { homeMessages } from './messages';

const PEOPLE_NAMED = 3;

/** What waits for me, what others are moving, and what nobody has released yet. */
export function useTasks() {
  const t = useMessages(homeMessages);
  const locale = useLocale();
  const format = useFormat();
  const releases = useRead('GET /releases', { state: 'open' }, FRESH);
  const behind = useRead('GET /behind', { environment: 'production' }, FRESH);
  const added = useSlot('useHomeTasks').flatMap((read) => read());
  const waiting = useInboxCount();
  const confirms = useMay('action:confirm');
  const connects = useMay('key:manage');
  const unswitched = useUnswitched('production');
  const switching = useMessages(switchMessages);

  function ofRelease({
    id,
    number,
    prompt,
    environment,
    state,
    percent,
    paused,
    next,
  }: Item<'GET /releases'>): HomeTask {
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
      aside: <ReleaseStateBadge state={state} percent={percent} paused={paused} />,
    };
  }
  const ofUnreleased = ({ prompt, live, behind }: Item<'GET /behind'>): HomeTask => ({
    key: prompt,
    href: hrefTo('/prompts', prompt),
    icon: FilePen,
    tone: 'neutral',
    title: prompt,
    detail: live ? t.changed(format.list(behind.map(({ id }) => id))) : t.neverLive,
  });

  const inbox: HomeTask = {
    key: 'inbox',
    href: '/inbox',
    icon: Inbox,
    tone: 'warn',
    title: t.inbox(waiting),
    detail: t.inboxHint,
  };

  const isLive = (id: string | null) => behind.data?.items.every(({ prompt, live }) => prompt !== id || live);
  const switches = unswitched
    .filter(({ adoptedAs }) => connects && isLive(adoptedAs))
    .map(
      ({ id, adoptedAs }): HomeTask => ({
        key: id,
        href: promptHref(id),
        icon: Plug,
        tone: 'accent',
        title: switching.title(adoptedAs ?? ''),
        detail: switching.hint,
      }),
    );

  const open = releases.data?.items ?? [];
  return {
    releases,
    mine: [
      ...(confirms && waiting ? [{ ...inbox, order: 10 }] : []),
      ...open.filter(({ next }) => next?.mine).map((release) => ({ ...ofRelease(release), order: 30 })),
      ...switches.map((task) => ({ ...task, order: 35 })),
      ...added,
    ].sort(byOrder),
    underWay: open.filter(({ next }) => !next?.mine).map(ofRelease),
    unreleased: (behind.data?.items ?? []).filter(({ pending }) => !pending).map(ofUnreleased),
  };
}
