'use client';

import dynamic from 'next/dynamic';
import { MeetingsTab } from '@/components/extras/committee/meetings-tab';
import { messages } from '@/components/extras/committee/messages';
import { MotionsTab } from '@/components/extras/committee/motions-tab';
import { useLineageTabs } from '@/components/extras/lineage/slots';
import { useUrlState } from '../api';
import { useMessages } from '../i18n';
import { Page, Skeleton, Tabs } from '../ui';

const SeatsTab = dynamic(async () => (await import('@/components/extras/committee/seats-tab')).SeatsTab, {
  loading: () => <Skeleton className="h-96" />,
});

export function GovernancePage() {
  const t = useMessages(messages);
  const [{ tab }, setUrl] = useUrlState({ tab: 'motions' });
  const tabs = [
    { value: 'motions', label: t.motions, content: <MotionsTab /> },
    { value: 'meetings', label: t.meetings, content: <MeetingsTab /> },
    ...useLineageTabs(),
    { value: 'seats', label: t.seats, content: <SeatsTab /> },
  ] as const;
  const shown = tabs.find(({ value }) => value === tab) ?? tabs[0];
  return (
    <Page title={t.governance} description={t.intro}>
      <Tabs value={shown.value} onValue={(next) => setUrl({ tab: next })} tabs={tabs}>
        {shown.content}
      </Tabs>
    </Page>
  );
}
