import { floorTo } from '@/lib/domain/ratio/rollups';
import { useFormat, useMessages } from '../i18n';
import { Dot } from './legend';
import { ratioMessages } from './messages';
import { type ChartMetric, useUnits } from './metrics';
import { MARK_COLORS } from './time-chart';
import { type ChartData, useBundleLabel } from './use-series';

const MOST_LINES = 8;

/** What hovering over a moment shows: each line's value, the versions that served, and the releases. */
export function PointDetails({ metric, series, groups, time }: ChartData & { metric: ChartMetric; time: number }) {
  const t = useMessages(ratioMessages);
  const { dateTime } = useFormat();
  const format = useUnits()[metric.unit];
  const bundleLabel = useBundleLabel();
  const points = series.points.filter(({ at }) => Date.parse(at) === time);
  const lines = groups.flatMap(({ group, label, color }) => {
    const point = points.find((one) => one.group === group);
    const values = point && metric.valuesOf(point);
    return point && values ? { ...point, ...values, label, color } : [];
  });
  if (lines.length > MOST_LINES) lines.sort((a, b) => b.after - a.after);

  return (
    <>
      <div className="text-muted">{dateTime(time)}</div>
      {lines.slice(0, MOST_LINES).map(({ group, label, color, after, before, turns, bundles = [] }) => (
        <div key={group} className="flex flex-wrap items-center gap-x-1.5 tabular-nums">
          <Dot color={color} />
          {label} <b className="font-medium">{format(after)}</b>
          <span className="text-muted">
            {[
              before !== after && t.wasBefore(format(before)),
              t.turnCount(turns),
              ...bundles
                .filter(Boolean)
                .map((bundle) => bundleLabel(series.bundles.find((named) => named.bundle === bundle))),
            ]
              .filter(Boolean)
              .join(' · ')}
          </span>
        </div>
      ))}
      {lines.length > MOST_LINES && <div className="text-faint">{t.andMore(lines.length - MOST_LINES)}</div>}
      {series.marks
        .filter(({ at }) => floorTo(Date.parse(at), series.stepMinutes) === time)
        .slice(0, MOST_LINES)
        .map(({ number, event, prompt }) => (
          <div key={`${number} ${event}`} style={{ color: MARK_COLORS[event] }}>
            {t.release} #{number} {prompt} · {t[event]}
          </div>
        ))}
    </>
  );
}
