import { type Input, type Output, useRead } from '../api';
import { useMessages } from '../i18n';
import { usePromptName } from '../observed/prompt-name';
import { useModelName } from '../turns/model-name';
import { CHART_COLORS } from '../ui';
import { ratioMessages } from './messages';
import type { RatioSelection } from './scope';

export type SeriesOutput = Output<'GET /ratios/series'>;
export type SeriesSplit = NonNullable<Input<'GET /ratios/series'>['by']>;
export type ChartGroup = SeriesOutput['groups'][number] & { label: string; color: string };

/** The figures behind some charts, and what they were asked with. */
export type ChartData = { series: SeriesOutput; groups: ChartGroup[]; selection: RatioSelection };

const ARM_COLORS: Record<string, string> = { live: 'var(--color-ok)', canary: 'var(--color-accent)' };

/** A long period changes slowly, and costs more to read. */
export const refreshOf = ({ to, minutes = 1440 }: RatioSelection) => !to && (minutes > 1440 ? 60_000 : 5000);

/** Only so many colours can be told apart. The quieter lines share a grey. */
export const QUIET_COLOR = 'var(--color-line-strong)';

export function useBundleLabel() {
  const t = useMessages(ratioMessages);
  return (named: SeriesOutput['bundles'][number] | undefined) =>
    named?.release ? [`${t.release} #${named.release}`, named.version].filter(Boolean).join(' · ') : t.bundle;
}

export function useSeries(selection: RatioSelection, by: SeriesSplit, p95?: boolean) {
  const t = useMessages(ratioMessages);
  const bundleLabel = useBundleLabel();
  const modelName = useModelName();
  const promptName = usePromptName();
  const query = useRead(
    'GET /ratios/series',
    { ...selection, by, p95, fit: true },
    { everyMs: refreshOf(selection), keepPrevious: true },
  );

  function chart(series: SeriesOutput): ChartData {
    function labelOf(group: string) {
      if (!group && series.by === 'bundle') return t.passedThrough;
      if (!group) return series.by === 'model' ? t.noModel : t.unnamed;
      // The answer's own grouping, since the last one stays on screen while the next loads.
      if (series.by === 'arm') return group === 'live' ? t.live : t.canary;
      if (series.by === 'model') return modelName(group);
      if (series.by === 'prompt') return promptName(group);
      if (series.by !== 'bundle') return group;
      const named = series.bundles.find(({ bundle }) => bundle === group);
      return [!selection.prompt && named?.prompt, bundleLabel(named)].filter(Boolean).join(' ');
    }
    const groups = series.groups.map((figures, rank) => ({
      ...figures,
      label: labelOf(figures.group),
      color: (series.by === 'arm' && ARM_COLORS[figures.group]) || CHART_COLORS[rank] || QUIET_COLOR,
    }));
    if (series.by === 'arm') groups.sort((a, b) => b.group.localeCompare(a.group));
    return { series, groups, selection };
  }
  return { query, chart };
}
