import { useRead, useUrlState } from '@/components/api';
import { useFormat, useMessages } from '@/components/i18n';
import { usePromptName } from '@/components/observed/prompt-name';
import { Callout, DataTable, Fingerprint, Section } from '@/components/ui';
import { useFigureColumns } from '../columns';
import { SplitBy } from '../filters';
import { ratioMessages } from '../messages';
import { BEHAVIOUR } from '../metrics';
import { RatioCharts } from '../ratio-charts';
import { type ScopeProps, selectionOf } from '../scope';
import { refreshOf, useBundleLabel } from '../use-series';

const SPLITS = ['arm', 'prompt', 'bundle', 'channel'] as const;

export function BehaviourTab({ scope, onChange }: ScopeProps) {
  const t = useMessages(ratioMessages);
  const { percent } = useFormat();
  const columnsOf = useFigureColumns();
  const bundleLabel = useBundleLabel();
  const promptName = usePromptName();
  const [view, setView] = useUrlState({ by: '' });
  const by = SPLITS.find((split) => split === view.by) ?? 'arm';
  const selection = selectionOf(scope);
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
      {bundles.length > 0 && <SplitBy value={by} onValue={(value) => setView({ by: value })} choices={SPLITS} />}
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
                header: t.prompt,
                cell: ({ prompt }) => promptName(prompt),
                className: 'whitespace-nowrap font-medium',
              },
              {
                header: t.bundle,
                className: 'whitespace-nowrap',
                cell: (named) =>
                  !named.bundle ? (
                    <span className="text-muted">{t.passedThrough}</span>
                  ) : (
                    <>
                      {named.release && bundleLabel(named)} <Fingerprint value={named.bundle} />
                    </>
                  ),
              },
              ...columnsOf(BEHAVIOUR.filter(({ valuesOf }) => bundles.some(valuesOf))),
            ]}
          />
        </Section>
      )}
    </>
  );
}
