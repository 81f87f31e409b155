'use client';

import { useMutation } from '@tanstack/react-query';
import { Check, Download, type LucideIcon, Minus } from 'lucide-react';
import { type ApiError, download, useApi, useMay, useMe } from '@/components/api';
import { useLocale, useMessages } from '@/components/i18n';
import { Button, Card, CodeBlock, cn, PageLayout, ProblemNote } from '@/components/ui';
import { exportMessages } from './messages';

function Contents({
  title,
  items,
  icon: Icon,
  tone,
}: {
  title: string;
  items: string[];
  icon: LucideIcon;
  tone: string;
}) {
  return (
    <div className="flex flex-col gap-2">
      <h3 className="font-medium">{title}</h3>
      <ul className="flex flex-col gap-1.5">
        {items.map((item) => (
          <li key={item} className="flex gap-2 text-muted">
            <Icon aria-hidden className={cn('mt-0.5 shrink-0', tone)} />
            {item}
          </li>
        ))}
      </ul>
    </div>
  );
}

export function ExportPage() {
  const t = useMessages(exportMessages);
  const locale = useLocale();
  const api = useApi();
  const { project } = useMe();
  const isAdmin = useMay('connection:manage');
  const zip = useMutation<void, ApiError>({
    mutationFn: () =>
      download(api.url('GET /export', {}), locale, `${project}-${new Date().toISOString().slice(0, 10)}.zip`),
  });
  const left = [t.secrets, t.conversations, t.erased, ...(isAdmin ? [] : [t.noPlugins])];
  return (
    <PageLayout title={t.title} description={t.intro}>
      <Card
        title={t.whole}
        description={t.wholeHint}
        actions={
          <Button variant="primary" icon={Download} loading={zip.isPending} onClick={() => zip.mutate()}>
            {zip.isPending ? t.packing : t.download}
          </Button>
        }
      >
        <div className="flex flex-col gap-5">
          {zip.error && <ProblemNote error={zip.error} />}
          <div className="grid gap-5 sm:grid-cols-2">
            <Contents
              title={t.holds}
              items={[t.content, t.history, t.settings, t.records]}
              icon={Check}
              tone="text-ok"
            />
            <Contents title={t.leaves} items={left} icon={Minus} tone="text-faint" />
          </div>
          <p className="border-t pt-4 text-muted">{t.again}</p>
        </div>
      </Card>
      {isAdmin && (
        <Card title={t.backup} description={t.backupHint}>
          <CodeBlock code="reins backup reins.backup" />
        </Card>
      )}
    </PageLayout>
  );
}
