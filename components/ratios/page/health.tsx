import { useRead } from '@/components/api';
import { useMessages } from '@/components/i18n';
import { providerMessages } from '@/components/providers/messages';
import { BREAKER_TONES } from '@/components/providers/model-table';
import { Badge, DataTable, Section } from '@/components/ui';
import { isObservedPrompt } from '@/lib/domain/observed/ids';
import { groupColumn, useFigureColumns } from '../columns';
import { ratioMessages } from '../messages';
import { MetricCards } from '../metric-card';
import { HEALTH } from '../metrics';
import { type ScopeProps, selectionOf } from '../scope';
import type { SeriesOutput } from '../use-series';
import { WithSeries } from '../with-series';

/** The worst state among the models that the prompt's latest bundle can call. */
function Breaker({ prompt, series }: { prompt: string; series: SeriesOutput }) {
  const t = useMessages(providerMessages);
  const all = useRead('GET /models', {}, { everyMs: 5000 }).data?.items;
  const latest = series.bundles
    .filter((named) => named.prompt === prompt)
    .sort((a, b) => (b.release ?? 0) - (a.release ?? 0))[0];
  const isApps = isObservedPrompt(prompt);
  const called = useRead('GET /observed-prompts', {}, { enabled: isApps }).data?.items.find(({ id }) => id === prompt);
  if (!all) return null;
  const models = all.filter(({ model }) => (called ?? latest)?.models?.includes(model));
  const state =
    (['open', 'half_open'] as const).find((bad) => models.some(({ breaker }) => breaker.state === bad)) ?? 'closed';
  return (
    <span
      title={models
        .filter(({ breaker }) => breaker.state === state)
        .map(({ model }) => model)
        .join(', ')}
    >
      <Badge dot tone={BREAKER_TONES[state]}>
        {t[state]}
      </Badge>
    </span>
  );
}

export function HealthTab({ scope, onChange }: ScopeProps) {
  const t = useMessages(ratioMessages);
  const columnsOf = useFigureColumns();
  return (
    <WithSeries selection={selectionOf(scope)} by="prompt" p95 onNarrow={onChange}>
      {(charted) => (
        <>
          <MetricCards metrics={HEALTH} {...charted} />
          <Section title={t.byPrompt} className="mt-2">
            <DataTable
              label={t.byPrompt}
              rows={charted.groups}
              rowKey={({ group }) => group}
              onOpen={({ group }) => onChange({ prompt: group })}
              columns={[
                groupColumn(t.prompt),
                { header: t.breaker, cell: ({ group }) => <Breaker prompt={group} series={charted.series} /> },
                ...columnsOf(HEALTH),
              ]}
            />
          </Section>
        </>
      )}
    </WithSeries>
  );
}
