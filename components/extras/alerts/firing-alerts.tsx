'use client';

import { Siren } from 'lucide-react';
import Link from 'next/link';
import type { Item } from '@/components/api';
import { environmentName, useFormat, useLocale, useMessages } from '@/components/i18n';
import { Section } from '@/components/ui';
import { type Task, TaskList } from '@/components/ui/task-list';
import { messages } from './messages';

export function FiringAlerts({ firing }: { firing: Item<'GET /alerts'>[] }) {
  const t = useMessages(messages);
  const locale = useLocale();
  const format = useFormat();
  const tasks = firing.map(
    ({ id, link, title, body, environment, startedAt }): Task => ({
      key: id,
      href: link,
      icon: Siren,
      tone: 'danger',
      title,
      detail: [environmentName(environment, locale), format.relative(startedAt), body].filter(Boolean).join(' · '),
    }),
  );
  const all = (
    <Link href="/alerts" prefetch={false} className="link">
      {t.allAlerts}
    </Link>
  );
  return (
    <Section title={t.firingNow} actions={all}>
      <TaskList tasks={tasks} />
    </Section>
  );
}
