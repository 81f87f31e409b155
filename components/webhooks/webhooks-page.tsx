'use client';

import { Webhook } from 'lucide-react';
import { useMessages } from '../i18n';
import { EmptyState, PageLayout } from '../ui';
import { webhookMessages } from './messages';
import { AddWebhook, WebhookTable } from './webhook-table';

export function WebhooksPage() {
  const t = useMessages(webhookMessages);
  return (
    <PageLayout title={t.webhooks} description={t.intro} actions={<AddWebhook kind="signed">{t.add}</AddWebhook>}>
      <WebhookTable
        shows={({ kind }) => kind === 'signed'}
        empty={<EmptyState icon={Webhook} title={t.none} description={t.noneHint} />}
      />
    </PageLayout>
  );
}
