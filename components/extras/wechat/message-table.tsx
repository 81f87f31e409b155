import { Bot, MessagesSquare } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { hrefTo, type Item, useList } from '@/components/api';
import { useMessages } from '@/components/i18n';
import {
  Badge,
  ConfirmWrite,
  DataTable,
  EmptyCard,
  EmptyState,
  Menu,
  MenuItem,
  Segmented,
  timeColumn,
  useLock,
} from '@/components/ui';
import { wechatMessages } from './messages';

type Message = Item<'GET /channels/{id}/messages'>;

const TONES = {
  waiting: 'accent',
  answered: 'ok',
  partial: 'warn',
  handed_over: 'neutral',
  with_person: 'neutral',
  unanswered: 'danger',
} as const;

function Controls({ id, message: { requestId, state, user } }: { id: string; message: Message }) {
  const t = useMessages(wechatMessages);
  const router = useRouter();
  const isWithPerson = state === 'handed_over' || state === 'with_person';
  if (!user || !(requestId || isWithPerson)) return null;
  const handBack = (close: () => void) => (
    <ConfirmWrite
      route="POST /channels/{id}/hand-back"
      input={{ id, user }}
      title={t.handBack}
      description={t.handBackHint}
      action={t.handBack}
      onClose={close}
    />
  );
  return (
    <Menu>
      {requestId && (
        <MenuItem icon={MessagesSquare} onSelect={() => router.push(hrefTo('/turns', requestId))}>
          {t.openTurn}
        </MenuItem>
      )}
      {isWithPerson && (
        <MenuItem icon={Bot} permission="action:confirm" dialog={handBack}>
          {t.handBack}
        </MenuItem>
      )}
    </Menu>
  );
}

export function MessageTable({ id }: { id: string }) {
  const t = useMessages(wechatMessages);
  const lock = useLock('conversation:read');
  const [shown, setShown] = useState<'all' | 'failed'>('all');
  const failed = String(shown === 'failed');
  const list = useList('GET /channels/{id}/messages', { id, failed, limit: 30 }, { enabled: !lock, everyMs: 3000 });
  if (lock) {
    return <EmptyCard title={lock} />;
  }
  return (
    <div className="flex flex-col gap-3">
      <Segmented
        className="self-start"
        label={t.messages}
        value={shown}
        onValue={setShown}
        options={[
          { value: 'all', label: t.all },
          { value: 'failed', label: t.onlyFailed },
        ]}
      />
      <DataTable
        label={t.messages}
        query={list}
        filtered={shown === 'failed'}
        empty={<EmptyState icon={MessagesSquare} title={t.noMessages} />}
        columns={[
          {
            header: t.said,
            className: 'w-full max-w-0',
            cell: ({ said, user, error }) => (
              <>
                <p className="truncate">{said.map((text) => text ?? t.noText).join(' / ') || t.approved}</p>
                <p className="select-all truncate font-mono text-faint text-xs">{user}</p>
                {error && <p className="wrap-anywhere whitespace-normal text-danger text-xs">{error}</p>}
              </>
            ),
          },
          {
            header: t.state,
            cell: ({ state, error }) =>
              error && state === 'answered' ? (
                <Badge tone="danger">{t.onlyFailed}</Badge>
              ) : (
                <Badge tone={TONES[state]}>{t[state]}</Badge>
              ),
          },
          timeColumn(t.when, 'saidAt', { from: 'sm' }),
          { header: '', align: 'right', cell: (message) => <Controls id={id} message={message} /> },
        ]}
      />
    </div>
  );
}
