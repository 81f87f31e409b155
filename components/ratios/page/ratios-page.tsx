'use client';

import { useUrlState } from '@/components/api';
import { ChangesPeriodFilter, ChangesTab } from '@/components/behaviour/changes-tab';
import { behaviourMessages } from '@/components/behaviour/messages';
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
  changes: ChangesTab,
  health: HealthTab,
  attribution: AttributionTab,
  cost: CostTab,
  feedback: FeedbackTab,
  triage: TriageTab,
};
const NAMES = Object.keys(TABS) as (keyof typeof TABS)[];

export function RatiosPage() {
  const t = useMessages(ratioMessages);
  const { tab: changes, about } = useMessages(behaviourMessages);
  const [state, setState] = useUrlState({ ...DEFAULT_SCOPE, tab: 'behaviour', by: '' });
  const tab = NAMES.find((name) => name === state.tab) ?? 'behaviour';
  const Tab = TABS[tab];
  // A comparison of periods is of a whole prompt, whatever the charts are narrowed to.
  const { prompt, environment } = state;
  const scope = tab === 'changes' ? { ...DEFAULT_SCOPE, prompt, environment } : state;
  return (
    <PageLayout title={t.title} description={tab === 'changes' ? about : t.description}>
      <Toolbar>
        <ScopeFilters scope={scope} onChange={setState} />
        <span className="grow max-sm:hidden" />
        {tab === 'changes' ? <ChangesPeriodFilter /> : <PeriodFilter scope={state} onChange={setState} />}
      </Toolbar>
      <Tabs
        value={tab}
        onValue={(value) => setState({ tab: value, by: '' })}
        tabs={optionsFor(NAMES, { ...t, changes })}
        className="-mt-2"
      >
        <Tab scope={state} onChange={setState} />
      </Tabs>
    </PageLayout>
  );
}
