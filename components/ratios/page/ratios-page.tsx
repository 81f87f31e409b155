'use client';

import { useUrlState } from '@/components/api';
import { useMessages } from '@/components/i18n';
import { Page, Tabs, Toolbar } from '@/components/ui';
import { PeriodFilter, ScopeFilters } from '../filters';
import { messages } from '../messages';
import { DEFAULT_SCOPE } from '../scope';
import { Attribution } from './attribution';
import { Behaviour } from './behaviour';
import { Cost } from './cost';
import { Feedback } from './feedback';
import { Health } from './health';
import { Triage } from './triage';

const TABS = {
  behaviour: Behaviour,
  health: Health,
  attribution: Attribution,
  cost: Cost,
  feedback: Feedback,
  triage: Triage,
};
const NAMES = Object.keys(TABS) as (keyof typeof TABS)[];

export function RatiosPage() {
  const t = useMessages(messages);
  const [state, setState] = useUrlState({ ...DEFAULT_SCOPE, tab: 'behaviour', by: '' });
  const tab = NAMES.find((name) => name === state.tab) ?? 'behaviour';
  const Tab = TABS[tab];
  return (
    <Page title={t.title} description={t.description}>
      <Toolbar>
        <ScopeFilters scope={state} onChange={setState} />
        <span className="grow max-sm:hidden" />
        <PeriodFilter scope={state} onChange={setState} />
      </Toolbar>
      <Tabs
        value={tab}
        onValue={(value) => setState({ tab: value, by: '' })}
        tabs={NAMES.map((value) => ({ value, label: t[value] }))}
        className="-mt-2"
      >
        <Tab scope={state} onChange={setState} />
      </Tabs>
    </Page>
  );
}
