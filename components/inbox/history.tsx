import { History as HistoryIcon } from 'lucide-react';
import { useState } from 'react';
import { hrefTo, useList } from '../api';
import { useMessages } from '../i18n';
import { type Column, EmptyState, RelativeTime, Section, Sheet, Table } from '../ui';
import { ActionDetails } from './action-details';
import { messages } from './messages';
import { type Action, Origin, POLL_MS, Question, type Reply, StateBadge } from './parts';

const PAGE = { limit: 25 };

export function History() {
  const t = useMessages(messages);
  const actions = useList('GET /actions', PAGE, { everyMs: POLL_MS });
  const replies = useList('GET /inbox/replies', PAGE);
  const [openId, setOpenId] = useState<string>();
  const open = actions.items?.find(({ id }) => id === openId);
  const columns = <Row extends Action | Reply>(header: string, title: (row: Row) => string): Column<Row>[] => [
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
    { header: t.state, cell: ({ state }) => <StateBadge state={state} /> },
    { header: t.customer, from: 'md', className: 'max-w-40 truncate text-muted', cell: ({ user }) => user ?? '—' },
    {
      header: t.decidedBy,
      from: 'lg',
      className: 'max-w-40 truncate text-muted',
      cell: ({ decidedBy }) => decidedBy ?? '—',
    },
    {
      header: t.when,
      from: 'sm',
      align: 'right',
      className: 'whitespace-nowrap text-muted',
      cell: ({ createdAt }) => <RelativeTime at={createdAt} />,
    },
  ];
  return (
    <div className="flex flex-col gap-6">
      <Table
        label={t.actions}
        rows={actions.items}
        query={actions}
        rowKey={({ id }) => id}
        onOpen={({ id }) => setOpenId(id)}
        empty={<EmptyState icon={HistoryIcon} title={t.noHistory} />}
        columns={columns<Action>(t.action, ({ title }) => title)}
      />
      {Boolean(replies.items?.length) && (
        <Section title={t.replies}>
          <Table
            label={t.replies}
            rows={replies.items}
            query={replies}
            rowKey={({ id }) => id}
            href={({ requestId }) => hrefTo('/turns', requestId)}
            columns={columns<Reply>(t.reply, ({ reply }) => reply)}
          />
        </Section>
      )}
      {open && (
        <Sheet
          title={
            <span className="flex flex-wrap items-center gap-2">
              {open.title}
              <StateBadge state={open.state} />
            </span>
          }
          description={open.description}
          onClose={() => setOpenId(undefined)}
        >
          <Origin of={open} />
          <Question of={open} />
          <ActionDetails action={open} />
        </Sheet>
      )}
    </div>
  );
}
