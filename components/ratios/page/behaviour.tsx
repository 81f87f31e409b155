import { List, Plus } from 'lucide-react';
import { useRead, useUrlState } from '@/components/api';
import { useFormat, useMessages } from '@/components/i18n';
import { NEW_RATIO_HREF, OWN_RATIOS_HREF, useDefinitions, useRatios } from '@/components/known-ratios/use-ratios';
import { usePromptName } from '@/components/observed/prompt-name';
import { Callout, DataTable, Fingerprint, LinkButton, Section, Toolbar } from '@/components/ui';
import { useFigureColumns } from '../columns';
import { RATIO_SPLITS, SplitBy } from '../filters';
import { ratioMessages } from '../messages';
import { ratioMetric } from '../metrics';
import { RatioCharts } from '../ratio-charts';
import { type ScopeProps, selectionOf } from '../scope';
import { refreshOf, useBundleLabel } from '../use-series';

/** The first column stays in view while many ratios scroll by. */
const PINNED = 'sticky left-0 bg-surface shadow-[1px_0_var(--color-line)] [thead_&]:bg-subtle [tr:hover_&]:bg-subtle';

export function BehaviourTab({ scope, onChange }: ScopeProps) {
  const t = useMessages(ratioMessages);
  const { percent } = useFormat();
  const columnsOf = useFigureColumns();
  const bundleLabel = useBundleLabel();
  const promptName = usePromptName();
  const [view, setView] = useUrlState({ by: '' });
  const by = RATIO_SPLITS.find((split) => split === view.by) ?? 'arm';
  const selection = selectionOf(scope);
  const metrics = useRatios(selection.prompt).map(ratioMetric);
  const ownCount = useDefinitions()?.length;
  const bundles =
    useRead('GET /ratios', selection, { everyMs: refreshOf(selection), keepPrevious: true }).data?.items ?? [];
  // Only a release needs to know who asks.
  const released = bundles.filter(({ bundle }) => bundle);
  const sum = (part: 'turns' | 'anonymous') => released.reduce((total, bundle) => total + bundle[part], 0);

  return (
    <>
      {sum('anonymous') > 0 && (
        <Callout tone="warn" title={t.anonymous(percent(sum('anonymous') / sum('turns')))}>
          {t.anonymousHint}
        </Callout>
      )}
      <Toolbar>
        {bundles.length > 0 && (
          <SplitBy value={by} onValue={(value) => setView({ by: value })} choices={RATIO_SPLITS} />
        )}
        <span className="grow max-sm:hidden" />
        {!!ownCount && (
          <LinkButton icon={List} href={OWN_RATIOS_HREF}>
            {t.ownRatios(ownCount)}
          </LinkButton>
        )}
        <LinkButton icon={Plus} href={NEW_RATIO_HREF}>
          {t.addRatio}
        </LinkButton>
      </Toolbar>
      <RatioCharts {...selection} by={by} onNarrow={onChange} />
      {bundles.length > 0 && (
        <Section title={t.byBundle} className="mt-2">
          <DataTable
            label={t.byBundle}
            rows={bundles.toReversed()}
            rowKey={({ prompt, bundle }) => bundle || prompt}
            onOpen={({ prompt, bundle }) => onChange({ prompt, bundle })}
            columns={[
              {
                header: t.bundle,
                className: PINNED,
                cell: (named) => (
                  <span className="block max-w-32 *:block *:truncate sm:max-w-64">
                    <span className="font-medium">{promptName(named.prompt)}</span>
                    <span className="text-muted text-xs">
                      {named.bundle ? named.release && bundleLabel(named) : t.passedThrough}{' '}
                      <Fingerprint value={named.bundle} />
                    </span>
                  </span>
                ),
              },
              ...columnsOf(metrics.filter(({ valuesOf }) => bundles.some(valuesOf))),
            ]}
          />
        </Section>
      )}
    </>
  );
}
