'use client';

import dynamic from 'next/dynamic';
import { useMessages } from '@/components/i18n';
import { Skeleton } from '@/components/ui';
import { Lineage } from '../graph/lineage';
import { messages } from '../messages';

const loading = () => <Skeleton className="h-96" />;

// These load only when their tab opens. The graphs are small, and come with the page so that they draw at once.
const Moment = dynamic(async () => (await import('../moment/moment')).Moment, { loading });
const Upgrades = dynamic(async () => (await import('../upgrade/upgrades')).Upgrades, { loading });
const LeadTime = dynamic(async () => (await import('../lead-time')).LeadTime, { loading });
const CaseBook = dynamic(async () => (await import('../case-book/case-book')).CaseBook, { loading });
const Retirement = dynamic(async () => (await import('../retirement')).Retirement, { loading });

export function useLineageTabs() {
  const t = useMessages(messages);
  return [
    { value: 'lineage', label: t.lineage, content: <Lineage /> },
    { value: 'moment', label: t.moment, content: <Moment /> },
    { value: 'upgrades', label: t.upgrades, content: <Upgrades /> },
    { value: 'lead-time', label: t.leadTime, content: <LeadTime /> },
    { value: 'case-book', label: t.caseBook, content: <CaseBook /> },
    { value: 'retirement', label: t.retirement, content: <Retirement /> },
  ] as const;
}
