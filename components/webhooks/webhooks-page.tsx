'use client';

import { Lock, Plus, Webhook as WebhookIcon } from 'lucide-react';
import { useState } from 'react';
import { useList, useWrite } from '../api';
import { common, useFormat, useMessages } from '../i18n';
import { Badge, Button, Card, EmptyState, Page, Table, toast, useLock } from '../ui';
import { ConnectionMenu } from './connection-menu';
import { messages } from './messages';
import { type Webhook, WebhookDialog } from './webhook-dialog';

function Controls({ webhook }: { webhook: Webhook }) {
  const t = useMessages(messages);
  const format = useFormat();
  const { id } = webhook;
  const test = useWrite('POST /webhooks/{id}/test', {
    refresh: false,
    onSuccess: ({ ok, ms, error }) => (ok ? toast.success(t.answered(id, format.duration(ms))) : toast.error(error)),
  });
  return (
    <div className="flex items-center justify-end gap-1">
      <Button size="sm" loading={test.isPending} onClick={() => test.mutate({ id })}>
        {t.test}
      </Button>
      <ConnectionMenu
        id={id}
        removal="DELETE /webhooks/{id}"
        words={t}
        editor={(close) => <WebhookDialog webhook={webhook} onClose={close} />}
      />
    </div>
  );
}

export function WebhooksPage() {
  const t = useMessages(messages);
  const c = useMessages(common);
  const lock = useLock('connection:manage');
  const webhooks = useList('GET /webhooks', { limit: 1000 }, { enabled: !lock });
  const [adding, setAdding] = useState(false);
  return (
    <Page
      title={t.webhooks}
      description={t.intro}
      actions={
        <Button variant="primary" icon={Plus} permission="connection:manage" onClick={() => setAdding(true)}>
          {t.add}
        </Button>
      }
    >
      {lock ? (
        <Card>
          <EmptyState icon={Lock} title={lock} />
        </Card>
      ) : (
        <Table
          label={t.webhooks}
          rows={webhooks.items}
          query={webhooks}
          rowKey={({ id }) => id}
          empty={
            <EmptyState icon={WebhookIcon} title={t.none}>
              {t.noneHint}
            </EmptyState>
          }
          columns={[
            {
              header: c.name,
              className: 'w-full max-w-0',
              cell: ({ id, url }) => (
                <>
                  <p className="truncate font-medium">{id}</p>
                  <p className="truncate font-mono text-faint text-xs">{url}</p>
                </>
              ),
            },
            {
              header: t.alsoGets,
              from: 'sm',
              cell: ({ topics }) => (
                <div className="flex gap-1.5 text-faint">
                  {topics.length ? topics.map((topic) => <Badge key={topic}>{t[topic]}</Badge>) : '—'}
                </div>
              ),
            },
            { header: '', align: 'right', cell: (webhook) => <Controls webhook={webhook} /> },
          ]}
        />
      )}
      {adding && <WebhookDialog taken={webhooks.items?.map(({ id }) => id)} onClose={() => setAdding(false)} />}
    </Page>
  );
}
