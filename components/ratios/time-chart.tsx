import type { ReactNode } from 'react';
import { CartesianGrid, Line as Curve, LineChart, ReferenceArea, ReferenceLine, Tooltip, XAxis, YAxis } from 'recharts';
import { floorTo } from '@/lib/domain/ratio/rollups';
import { DAY_MS, MINUTE_MS } from '@/lib/domain/time';
import type { Output } from '../api';
import { useFormat, useLocale } from '../i18n';

type Period = Pick<Output<'GET /ratios/series'>, 'from' | 'to' | 'stepMinutes' | 'marks'>;
export type ChartLine = { key: string; color: string; dashed?: boolean; valueAt(time: number): number | undefined };

type Props = {
  label: string;
  period: Period;
  lines: ChartLine[];
  /** The accepted range, drawn as a band. */
  range?: { min?: number; max?: number };
  format(value: number): string;
  /** The axis reaches at least this high, so that a flat zero does not look dramatic. */
  atLeast: number;
  details(time: number): ReactNode;
  onPick?(from: number, to: number): void;
};

export const MARK_COLORS = {
  canary: 'var(--color-accent)',
  live: 'var(--color-ok)',
  rolled_back: 'var(--color-danger)',
};
const TICK = { fill: 'var(--color-faint)', fontSize: 11 };
export const AXIS = { tick: TICK, tickLine: false, axisLine: false };
export const CHART_TOOLTIP =
  'flex max-w-sm flex-col gap-1 rounded-md border bg-raised px-2.5 py-2 text-xs shadow-float';
/** The share of a chart's width that a release's label needs. */
const LABEL_WIDTH = 0.1;

/** Lines over time, with the releases marked. A step without turns is a gap, never a zero. */
export function TimeChart({ label, period, lines, range, format, atLeast, details, onPick }: Props) {
  const { time } = useFormat();
  const day = new Intl.DateTimeFormat(useLocale(), { month: 'short', day: 'numeric' }).format;
  const step = period.stepMinutes * MINUTE_MS;
  const [from, to] = [floorTo(Date.parse(period.from), period.stepMinutes), Date.parse(period.to)];
  const data = Array.from({ length: Math.ceil((to - from) / step) }, (_, index) => ({ at: from + index * step }));
  const ticks = [...new Set([0.1, 0.5, 0.9].flatMap((share) => data[Math.floor(share * data.length)]?.at ?? []))];
  // The band's edge stays in view.
  const edge = range?.max ?? range?.min ?? 0;
  const highest = Math.max(edge, ...data.flatMap(({ at }) => lines.map((line) => line.valueAt(at) ?? 0)));

  function pick({ activeLabel }: { activeLabel?: string | number }) {
    if (activeLabel !== undefined) onPick?.(Number(activeLabel), Number(activeLabel) + step);
  }
  // A point with no neighbour has no line to show it.
  const loneDot = (line: ChartLine) => (point: { cx?: number; cy?: number; payload: { at: number } }) => {
    const has = (offset: number) => line.valueAt(point.payload.at + offset) !== undefined;
    const radius = has(0) && !has(-step) && !has(step) ? 2.5 : 0;
    return (
      <circle
        key={point.payload.at}
        cx={point.cx}
        cy={point.cy}
        r={radius}
        stroke={line.color}
        fill={line.dashed ? 'none' : line.color}
      />
    );
  };

  return (
    <LineChart
      responsive
      aria-label={label}
      data={data}
      margin={{ top: 16, right: 8, bottom: 0, left: 3 }}
      style={{ width: '100%', height: 168, cursor: onPick && 'pointer' }}
      onClick={pick}
    >
      <CartesianGrid vertical={false} stroke="var(--color-line)" />
      <XAxis
        dataKey="at"
        type="number"
        domain={[from, to]}
        ticks={ticks}
        tickFormatter={to - from > 2 * DAY_MS ? day : time}
        {...AXIS}
        height={22}
      />
      <YAxis
        domain={[0, highest <= atLeast ? atLeast : 'auto']}
        tickCount={3}
        tickFormatter={format}
        {...AXIS}
        width="auto"
      />
      {range && <ReferenceLine y={edge} ifOverflow="extendDomain" stroke="var(--color-ok)" strokeOpacity={0.3} />}
      {range && (
        <ReferenceArea
          y1={range.min ?? 0}
          y2={range.max}
          fill="var(--color-ok)"
          fillOpacity={0.08}
          ifOverflow="hidden"
        />
      )}
      {period.marks.map(({ at, event, number }, order) => (
        <ReferenceLine
          key={`${number} ${event}`}
          x={floorTo(Date.parse(at), period.stepMinutes)}
          stroke={MARK_COLORS[event]}
          strokeOpacity={0.45}
          label={
            !(Date.parse(period.marks[order + 1]?.at ?? '') - Date.parse(at) < LABEL_WIDTH * (to - from)) && {
              value: `#${number}`,
              position: 'top',
              ...TICK,
              fill: MARK_COLORS[event],
            }
          }
        />
      ))}
      <Tooltip
        isAnimationActive={false}
        filterNull={false}
        cursor={{ stroke: 'var(--color-line-strong)' }}
        wrapperStyle={{ zIndex: 10 }}
        content={({ active, label: at }) => active && <div className={CHART_TOOLTIP}>{details(Number(at))}</div>}
      />
      {lines.map((line) => (
        <Curve
          key={line.key}
          name={line.key}
          className={`series-${line.key}`}
          dataKey={({ at }: { at: number }) => line.valueAt(at) ?? null}
          stroke={line.color}
          strokeWidth={line.dashed ? 1.25 : 2}
          strokeDasharray={line.dashed ? '3 3' : undefined}
          dot={loneDot(line)}
          activeDot={!line.dashed && { r: 3.5, stroke: 'var(--color-surface)' }}
          isAnimationActive={false}
        />
      ))}
    </LineChart>
  );
}
