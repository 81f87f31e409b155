'use client';

import { useUrlState } from '@/components/api';
import { useMessages } from '@/components/i18n';
import { optionsFor, PageLayout, Tabs, Toolbar } from '@/components/ui';
import { PeriodFilter, ScopeFilters } from '../filters';
import { ratioMessages } from '../messages';
import { DEFAULT_SCOPE } from '../scope';
import { AttributionTab } from './attribution';
import { BehaviourTab } from './behaviour';
import { CostTab } from './cost';
import { FeedbackTab } from './feedback';
import { HealthTab } from './health';
import { TriageTab } from './triage';

const TABS = {
  behaviour: BehaviourTab,
  health: HealthTab,
  attribution: AttributionTab,
  cost: CostTab,
  feedback: FeedbackTab,
  triage: TriageTab,
};
const NAMES = Object.keys(TABS) as (keyof typeof TABS)[];

export function RatiosPage() {
  const t = useMessages(ratioMessages);
  const [state, setState] = useUrlState({ ...DEFAULT_SCOPE, tab: 'behaviour', by: '' });
  const tab = NAMES.find((name) => name === state.tab) ?? 'behaviour';
  const Tab = TABS[tab];
  return (
    <PageLayout title={t.title} description={t.description}>
      <Toolbar>
        <ScopeFilters scope={state} onChange={setState} />
        <span className="grow max-sm:hidden" />
        <PeriodFilter scope={state} onChange={setState} />
      </Toolbar>
      <Tabs
        value={tab}
        onValue={(value) => setState({ tab: value, by: '' })}
        tabs={optionsFor(NAMES, t)}
        className="-mt-2"
      >
        <Tab scope={state} onChange={setState} />
      </Tabs>
    </PageLayout>
  );
}
