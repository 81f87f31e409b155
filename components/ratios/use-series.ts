import { type Input, type Output, useRead } from '../api';
import { useMessages } from '../i18n';
import { useModelName } from '../turns/model-name';
import { CHART_COLORS } from '../ui';
import { messages } from './messages';
import type { Selection } from './scope';

export type Series = Output<'GET /ratios/series'>;
export type By = NonNullable<Input<'GET /ratios/series'>['by']>;
export type Group = Series['groups'][number] & { label: string; color: string };

/** The figures behind some charts, and what they were asked with. */
export type Charted = { series: Series; groups: Group[]; selection: Selection };

const ARM_COLORS: Record<string, string> = { live: 'var(--color-ok)', canary: 'var(--color-accent)' };

/** A long period changes slowly, and costs more to read. */
export const refreshOf = ({ to, minutes = 1440 }: Selection) => !to && (minutes > 1440 ? 60_000 : 5000);

/** Only so many colours can be told apart. The quieter lines share a grey. */
export const QUIET = 'var(--color-line-strong)';

export function useBundleLabel() {
  const t = useMessages(messages);
  return (named: Series['bundles'][number] | undefined) =>
    named?.release ? [`${t.release} #${named.release}`, named.version].filter(Boolean).join(' · ') : t.bundle;
}

export function useSeries(selection: Selection, by: By, p95?: boolean) {
  const t = useMessages(messages);
  const bundleLabel = useBundleLabel();
  const modelName = useModelName();
  const query = useRead(
    'GET /ratios/series',
    { ...selection, by, p95, fit: true },
    { everyMs: refreshOf(selection), keepPrevious: true },
  );

  function chart(series: Series): Charted {
    function labelOf(group: string) {
      if (!group) return series.by === 'model' ? t.noModel : t.unnamed;
      // The answer's own grouping, since the last one stays on screen while the next loads.
      if (series.by === 'arm') return group === 'live' ? t.live : t.canary;
      if (series.by === 'model') return modelName(group);
      if (series.by !== 'bundle') return group;
      const named = series.bundles.find(({ bundle }) => bundle === group);
      return [!selection.prompt && named?.prompt, bundleLabel(named)].filter(Boolean).join(' ');
    }
    const groups = series.groups.map((figures, rank) => ({
      ...figures,
      label: labelOf(figures.group),
      color: (series.by === 'arm' && ARM_COLORS[figures.group]) || CHART_COLORS[rank] || QUIET,
    }));
    if (series.by === 'arm') groups.sort((a, b) => b.group.localeCompare(a.group));
    return { series, groups, selection };
  }
  return { query, chart };
}
