import { Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { useList, useWrite } from '../api';
import { useFormat, useMessages } from '../i18n';
import { AddButton, Badge, Button, DataTable, EmptyCard, toast, useLock } from '../ui';
import { ConnectionMenu } from './connection-menu';
import { webhookMessages } from './messages';
import { WebhookDialog, type WebhookOutput } from './webhook-dialog';

function Controls({ webhook }: { webhook: WebhookOutput }) {
  const t = useMessages(webhookMessages);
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

function useWebhooks() {
  const lock = useLock('connection:manage');
  return { lock, webhooks: useList('GET /webhooks', { limit: 1000 }, { enabled: !lock }) };
}

export function AddWebhook({ kind, children }: { kind: WebhookOutput['kind']; children: ReactNode }) {
  const taken = useWebhooks().webhooks.items?.map(({ id }) => id);
  return (
    <AddButton
      permission="connection:manage"
      dialog={(close) => <WebhookDialog firstKind={kind} taken={taken} onClose={close} />}
    >
      {children}
    </AddButton>
  );
}

export function WebhookTable({ shows, empty }: { shows(webhook: WebhookOutput): boolean; empty: ReactNode }) {
  const t = useMessages(webhookMessages);
  const { lock, webhooks } = useWebhooks();
  if (lock) {
    return <EmptyCard icon={Lock} title={lock} />;
  }
  return (
    <DataTable
      label={t.webhooks}
      rows={webhooks.items?.filter(shows)}
      query={webhooks}
      empty={empty}
      columns={[
        {
          header: t.name,
          className: 'w-full max-w-0',
          cell: ({ id, kind, url, mail, needsKey }) => (
            <>
              <p className="truncate font-medium">
                {id} {kind !== 'signed' && <span className="font-normal text-muted">· {t[kind]}</span>}
              </p>
              <p className="truncate font-mono text-faint text-xs">{mail?.to.join(', ') || url}</p>
              {needsKey && <Badge tone="danger">{t.needsKey}</Badge>}
            </>
          ),
        },
        {
          header: t.receives,
          from: 'md',
          cell: ({ topics }) => (
            <div className="flex gap-1.5 text-faint">
              {topics.length ? topics.map((topic) => <Badge key={topic}>{t[topic]}</Badge>) : '—'}
            </div>
          ),
        },
        { header: '', align: 'right', cell: (webhook) => <Controls webhook={webhook} /> },
      ]}
    />
  );
}
