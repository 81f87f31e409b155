import Link from 'next/link';
import type { ReactNode } from 'react';
import { hrefTo, type Item } from '../api';
import { environmentName, useLocale, useMessages } from '../i18n';
import { Badge, Bubble, type ColorTone, LoadMore, ProblemNote, RelativeTime, type RowSource, Skeleton } from '../ui';
import { inboxMessages, stateNames } from './messages';
import { useSteadyRows } from './steady';

export type ActionOutput = Item<'GET /actions'>;
export type HeldReplyOutput = Item<'GET /inbox/replies'>;
type State = (ActionOutput | HeldReplyOutput)['state'];

export const POLL_MS = 5000;

const TONES: Partial<Record<State, ColorTone>> = {
  waiting: 'accent',
  running: 'accent',
  done: 'ok',
  sent: 'ok',
  failed: 'danger',
  unknown: 'warn',
};

export const InboxStateBadge = ({ state }: { state: State }) => (
  <Badge dot tone={TONES[state] ?? 'neutral'}>
    {useMessages(stateNames)[state]}
  </Badge>
);

/** Where it came from. */
export function InboxOrigin({ of }: { of: ActionOutput | HeldReplyOutput }) {
  const t = useMessages(inboxMessages);
  const locale = useLocale();
  return (
    <p className="flex flex-wrap gap-x-3 text-faint text-xs">
      <span className="wrap-anywhere">
        {of.prompt} · {environmentName(of.environment, locale)}
      </span>
      <RelativeTime at={of.createdAt} />
      <Link className="link" prefetch={false} href={hrefTo('/turns', of.requestId)}>
        {t.seeTurn}
      </Link>
    </p>
  );
}

/** The foot of a card: where it came from, and the buttons that decide it. */
export const InboxCardFooter = ({ of, children }: { of: ActionOutput | HeldReplyOutput; children: ReactNode }) => (
  <footer className="flex flex-wrap items-center justify-between gap-3 border-t px-4 py-3">
    <InboxOrigin of={of} />
    <div className="ml-auto flex flex-wrap items-center justify-end gap-2">{children}</div>
  </footer>
);

export function CustomerQuestion({ of: { question, user } }: { of: ActionOutput | HeldReplyOutput }) {
  const t = useMessages(inboxMessages);
  if (!question) return null;
  return (
    <Bubble
      from="customer"
      label={<span className="wrap-anywhere">{user ? `${t.customer} ${user}` : t.unnamed}</span>}
      className="max-h-48 overflow-y-auto"
    >
      {question}
    </Bubble>
  );
}

/** Things to decide, one card each. No card slides into the place of another, where the pointer may still be. */
export function InboxCardList<Row extends { id: string }>({
  list,
  empty,
  children,
}: {
  list: RowSource & { items?: Row[] };
  empty: ReactNode;
  children(row: Row): ReactNode;
}) {
  const t = useMessages(inboxMessages);
  const rows = useSteadyRows(list.items);
  const waiting = new Set(list.items?.map(({ id }) => id));
  if (!list.items)
    return list.error ? <ProblemNote error={list.error} onRetry={list.refetch} /> : <Skeleton lines={5} />;
  if (!list.items.length) return <div className="rounded-lg border">{empty}</div>;
  return (
    <div className="flex flex-col gap-4">
      {rows.map((row) => (
        <div key={row.id} className="relative">
          <div className={waiting.has(row.id) ? undefined : 'invisible'}>{children(row)}</div>
          {!waiting.has(row.id) && (
            <p className="absolute inset-0 grid place-items-center rounded-lg border border-dashed p-4 text-muted">
              {t.dealtWith}
            </p>
          )}
        </div>
      ))}
      <LoadMore list={list} />
    </div>
  );
}
