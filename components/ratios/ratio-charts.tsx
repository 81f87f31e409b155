import type { RatioName } from '@/lib/domain/ratio/ratio';
import { useFormat, useLocale, useMessages } from '../i18n';
import { useRatios } from '../known-ratios/use-ratios';
import { ratioMessages } from './messages';
import { MetricCards } from './metric-card';
import { type ChartMetric, isOwn, ratioMetric } from './metrics';
import type { RatioScope, RatioSelection } from './scope';
import type { ChartGroup, SeriesSplit } from './use-series';
import { WithSeries } from './with-series';

type Props = RatioSelection & {
  /** Of the built-in ratios. The project's own are always shown. */
  only?: readonly RatioName[];
  /** The project's own lead, the one that differs most between the lines first. */
  ownFirst?: boolean;
  by?: SeriesSplit;
  onNarrow?(change: Partial<RatioScope>): void;
};

/** In steps of five points, so that noise seldom moves a chart. */
function gapOf({ unit, valuesOf }: ChartMetric, groups: ChartGroup[]) {
  const values = groups.flatMap((group) => valuesOf(group)?.before ?? []);
  return unit === 'share' && values.length ? Math.floor(20 * (Math.max(...values) - Math.min(...values))) : 0;
}

export function RatioCharts({ only, ownFirst, by = 'arm', onNarrow, ...selection }: Props) {
  const t = useMessages(ratioMessages);
  const locale = useLocale();
  const { list } = useFormat();
  const metrics = useRatios(selection.prompt)
    .filter((ratio) => isOwn(ratio) || !only || only.some((id) => id === ratio.id))
    .map(ratioMetric);
  return (
    <WithSeries selection={selection} by={by} onNarrow={onNarrow}>
      {(charted) => {
        // Whoever has just added a ratio must find it, counted or not.
        const measured = metrics.filter((metric) => isOwn(metric) || charted.groups.some(metric.valuesOf));
        const rank = (metric: ChartMetric) => (ownFirst && isOwn(metric) ? gapOf(metric, charted.groups) : -1);
        const others = metrics.filter((metric) => !measured.includes(metric)).map(({ name }) => name[locale]);
        const isGuarded = measured.some(({ valuesOf }) =>
          charted.groups.map(valuesOf).some((values) => values?.before !== values?.after),
        );
        return (
          <>
            <MetricCards metrics={measured.toSorted((a, b) => rank(b) - rank(a))} {...charted} />
            <div className="flex flex-wrap items-center gap-x-5 gap-y-1 text-muted text-xs empty:hidden">
              {isGuarded && (
                <span className="flex items-center gap-1.5">
                  <span className="w-4 border-muted border-t border-dashed" />
                  {t.beforeGuards}
                </span>
              )}
              {charted.series.marks.length > 0 && (
                <span className="flex items-center gap-1.5">
                  <span className="h-3 border-muted border-l" />
                  {t.release}
                </span>
              )}
              {measured.some(({ rangeIn }) => rangeIn(charted.series.accepted)) && (
                <span className="flex items-center gap-1.5">
                  <span className="h-3 w-4 rounded-xs bg-ok/15" />
                  {t.acceptedRange}
                </span>
              )}
              {others.length > 0 && <span className="text-faint">{t.nothingToMeasure(list(others))}</span>}
            </div>
          </>
        );
      }}
    </WithSeries>
  );
}
