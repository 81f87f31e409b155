'use client';

import { useUrlState } from '../api';
import { defineMessages, useLocale, useMessages } from '../i18n';
import { byOrder, useSlot } from '../slots';
import { PageLayout, Tabs } from '../ui';

const messages = defineMessages({
  governance: { en: 'Governance', zh: '治理' },
  intro: { en: 'What was live, why, and who agreed.', zh: '什么内容上过线、为什么、经谁同意。' },
});

export function GovernancePage() {
  const [t, locale] = [useMessages(messages), useLocale()];
  const tabs = useSlot('governanceTabs')
    .flat()
    .sort(byOrder)
    .map((tab) => ({ ...tab, label: tab.label[locale] }));
  const [{ tab }, setUrl] = useUrlState({ tab: tabs[0]?.value ?? '' });
  const shown = tabs.find(({ value }) => value === tab) ?? tabs[0];
  return (
    <PageLayout title={t.governance} description={t.intro}>
      {shown && (
        <Tabs value={shown.value} onValue={(next) => setUrl({ tab: next })} tabs={tabs}>
          <shown.Content />
        </Tabs>
      )}
    </PageLayout>
  );
}
