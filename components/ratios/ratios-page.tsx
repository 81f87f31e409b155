'use client';

import { useRead, useUrlState } from '../api';
import { useFormat, useMessages } from '../i18n';
import { Callout, Page, Section, Toolbar } from '../ui';
import { BundleTable } from './bundle-table';
import { DEFAULT_SCOPE, PeriodFilter, ScopeFilters, selectionOf } from './filters';
import { messages } from './messages';
import { RatioCharts, REFRESH_MS } from './ratio-charts';

export function RatiosPage() {
  const t = useMessages(messages);
  const { percent } = useFormat();
  const [scope, setScope] = useUrlState(DEFAULT_SCOPE);
  const selection = selectionOf(scope);
  const bundles = useRead('GET /ratios', selection, { everyMs: REFRESH_MS, keepPrevious: true }).data?.items ?? [];
  const sum = (part: 'turns' | 'anonymous') => bundles.reduce((total, bundle) => total + bundle[part], 0);

  return (
    <Page title={t.title} description={t.description}>
      <Toolbar>
        <ScopeFilters scope={scope} onChange={setScope} />
        <span className="grow max-sm:hidden" />
        <PeriodFilter scope={scope} onChange={setScope} />
      </Toolbar>
      {sum('anonymous') > 0 && (
        <Callout tone="warn" title={t.anonymous(percent(sum('anonymous') / sum('turns')))}>
          {t.anonymousHint}
        </Callout>
      )}
      <RatioCharts {...selection} />
      {bundles.length > 0 && (
        <Section title={t.byBundle}>
          <BundleTable bundles={bundles} />
        </Section>
      )}
    </Page>
  );
}
