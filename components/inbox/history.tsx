import { History } from 'lucide-react';
import { useState } from 'react';
import { hrefTo, useList } from '../api';
import { useMessages } from '../i18n';
import { type Column, DataTable, EmptyState, Section, SideSheet, timeColumn } from '../ui';
import { ActionDetails } from './action-details';
import { inboxMessages } from './messages';
import {
  type ActionOutput,
  CustomerQuestion,
  type HeldReplyOutput,
  InboxOrigin,
  InboxStateBadge,
  POLL_MS,
} from './parts';

const PAGE = { limit: 25 };

export function InboxHistory() {
  const t = useMessages(inboxMessages);
  const actions = useList('GET /actions', PAGE, { everyMs: POLL_MS });
  const replies = useList('GET /inbox/replies', PAGE);
  const [openId, setOpenId] = useState<string>();
  const open = actions.items?.find(({ id }) => id === openId);
  const columns = <Row extends ActionOutput | HeldReplyOutput>(
    header: string,
    title: (row: Row) => string,
  ): Column<Row>[] => [
    {
      header,
      className: 'w-full max-w-0',
      cell: (row) => (
        <>
          <p className="truncate font-medium">{title(row)}</p>
          <p className="truncate text-faint text-xs">{row.question}</p>
        </>
      ),
    },
    { header: t.state, cell: ({ state }) => <InboxStateBadge state={state} /> },
    { header: t.customer, from: 'md', className: 'max-w-40 truncate text-muted', cell: ({ user }) => user ?? '—' },
    {
      header: t.decidedBy,
      from: 'lg',
      className: 'max-w-40 truncate text-muted',
      cell: ({ decidedBy }) => decidedBy ?? '—',
    },
    timeColumn(t.when, 'createdAt', { from: 'sm', align: 'right' }),
  ];
  return (
    <div className="flex flex-col gap-6">
      <DataTable
        label={t.actions}
        query={actions}
        onOpen={({ id }) => setOpenId(id)}
        empty={<EmptyState icon={History} title={t.noHistory} />}
        columns={columns<ActionOutput>(t.action, ({ title }) => title)}
      />
      {Boolean(replies.items?.length) && (
        <Section title={t.replies}>
          <DataTable
            label={t.replies}
            query={replies}
            href={({ requestId }) => hrefTo('/turns', requestId)}
            columns={columns<HeldReplyOutput>(t.reply, ({ reply }) => reply)}
          />
        </Section>
      )}
      {open && (
        <SideSheet
          title={
            <span className="flex flex-wrap items-center gap-2">
              {open.title}
              <InboxStateBadge state={open.state} />
            </span>
          }
          description={open.description}
          onClose={() => setOpenId(undefined)}
        >
          <InboxOrigin of={open} />
          <CustomerQuestion of={open} />
          <ActionDetails action={open} />
        </SideSheet>
      )}
    </div>
  );
}
