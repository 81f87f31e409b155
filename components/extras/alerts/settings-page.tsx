'use client';

import { BellRing } from 'lucide-react';
import { useMay, useRead, useWrite } from '@/components/api';
import { useLocale, useMessages } from '@/components/i18n';
import { Badge, Button, DataTable, EmptyState, PageLayout, Section, timeColumn } from '@/components/ui';
import { webhookMessages } from '@/components/webhooks/messages';
import { AddWebhook, WebhookTable } from '@/components/webhooks/webhook-table';
import { alertMessages } from './messages';
import { RuleList } from './rule-list';

const TONES = { waiting: 'warn', sent: 'ok', failed: 'danger' } as const;

function Outbox() {
  const t = useMessages(alertMessages);
  const notifications = useRead('GET /notices', { limit: 20 }, { enabled: useMay('alert:manage'), everyMs: 3000 }).data
    ?.items;
  const resend = useWrite('POST /notices/{id}/resend');
  if (!notifications?.length) return null;
  return (
    <Section title={t.outbox}>
      <DataTable
        label={t.outbox}
        rows={notifications}
        columns={[
          {
            header: t.notification,
            className: 'w-full max-w-0',
            cell: ({ title, error }) => (
              <>
                <p className="truncate">{title}</p>
                {error && <p className="whitespace-normal text-danger text-xs">{error}</p>}
              </>
            ),
          },
          { header: t.receiver, from: 'sm', cell: ({ webhook }) => webhook },
          timeColumn(t.when, 'createdAt', { from: 'md' }),
          {
            header: t.state,
            cell: ({ id, state }) => (
              <div className="flex items-center gap-2">
                <Badge tone={TONES[state]}>{t[state]}</Badge>
                {state === 'failed' && (
                  <Button size="sm" onClick={() => resend.mutate({ id })}>
                    {t.resend}
                  </Button>
                )}
              </div>
            ),
          },
        ]}
      />
    </Section>
  );
}

export function AlertSettingsPage() {
  const t = useMessages(alertMessages);
  const w = useMessages(webhookMessages);
  const likeliest = useLocale() === 'zh' ? 'feishu' : 'slack';
  return (
    <PageLayout
      title={t.alerts}
      description={t.settingsIntro}
      actions={<AddWebhook kind={likeliest}>{w.addReceiver}</AddWebhook>}
    >
      <div className="flex flex-col gap-8">
        <Section title={t.receivers}>
          <WebhookTable
            shows={({ kind, topics }) => kind !== 'signed' || topics.length > 0}
            empty={<EmptyState icon={BellRing} title={w.noReceivers} description={w.noReceiversHint} />}
          />
        </Section>
        <RuleList />
        <Outbox />
      </div>
    </PageLayout>
  );
}
