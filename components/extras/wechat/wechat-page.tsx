'use client';

import { MessageCircle, Plus } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { useRead, useUrlState } from '@/components/api';
import { environmentName, useLocale, useMessages } from '@/components/i18n';
import { Button, Callout, DataTable, EmptyState, PageLayout, RelativeTime } from '@/components/ui';
import { ChannelDialog } from './channel-dialog';
import { CHANNEL_LIST_HREF, ChannelPage } from './channel-page';
import { wechatMessages } from './messages';
import { ChannelStateBadge } from './state-badge';

const hrefOf = (id: string) => `${CHANNEL_LIST_HREF}?id=${id}`;

export function WechatPage() {
  const t = useMessages(wechatMessages);
  const locale = useLocale();
  const router = useRouter();
  const [chosen] = useUrlState({ id: '' });
  const [isAdding, setAdding] = useState(false);
  const channels = useRead('GET /channels', {}, { everyMs: 3000 });
  const open = channels.data?.items.find(({ id }) => id === chosen.id);
  if (open) return <ChannelPage key={open.id} channel={open} />;

  function show(id: string) {
    setAdding(false);
    router.push(hrefOf(id));
  }
  return (
    <PageLayout
      title={t.title}
      description={t.intro}
      actions={
        <Button variant="primary" icon={Plus} permission="connection:manage" onClick={() => setAdding(true)}>
          {t.connect}
        </Button>
      }
    >
      <Callout>{t.untried}</Callout>
      <DataTable
        label={t.title}
        rows={channels.data?.items}
        query={channels}
        href={({ id }) => hrefOf(id)}
        empty={<EmptyState icon={MessageCircle} title={t.none} description={t.noneHint} />}
        columns={[
          {
            header: t.name,
            className: 'w-full max-w-0',
            cell: ({ name, prompt, environment }) => (
              <>
                <p className="truncate font-medium">{name}</p>
                <p className="truncate font-normal text-faint text-xs">
                  {prompt} · {environmentName(environment, locale)}
                </p>
              </>
            ),
          },
          { header: t.state, cell: (channel) => <ChannelStateBadge channel={channel} /> },
          { header: t.waiting, align: 'right', from: 'sm', cell: ({ waiting }) => waiting },
          {
            header: t.lastSync,
            from: 'md',
            className: 'text-muted',
            cell: ({ syncedAt }) => (syncedAt ? <RelativeTime at={syncedAt} /> : t.never),
          },
        ]}
      />
      {isAdding && <ChannelDialog onSaved={show} onClose={() => setAdding(false)} />}
    </PageLayout>
  );
}
