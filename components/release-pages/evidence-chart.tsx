import { Area, CartesianGrid, ComposedChart, Line, Tooltip, XAxis, YAxis } from 'recharts';
import { DAY_MS } from '@/lib/domain/time';
import { useFormat, useMessages } from '../i18n';
import { Dot } from '../ratios/legend';
import { AXIS } from '../ratios/time-chart';
import type { CanaryResultsOutput, ReleaseProps } from '../releases/types';
import { resultMessages } from './result-messages';

/** Why the canary moved when it did: the evidence either way, over the share that it had. */
export function EvidenceChart({ release, trail }: ReleaseProps & Pick<CanaryResultsOutput, 'trail'>) {
  const t = useMessages(resultMessages);
  const format = useFormat();
  const { at = 0, percent = 0 } = release.shares[0] ?? {};
  const data = [{ at, percent, harm: 0, proof: 0 }, ...trail].map((point) => ({
    ...point,
    share: point.percent / 100,
  }));
  const span = (data.at(-1)?.at ?? at) - at;
  const lines = [
    ...(release.plan.steps.some(({ need }) => need)
      ? [{ key: 'proof', name: t.safety, color: 'var(--color-ok)' }]
      : []),
    { key: 'harm', name: t.harm, color: 'var(--color-danger)' },
  ];
  const share = { key: 'share', name: t.share, color: 'var(--color-accent)' };
  return (
    <figure className="flex flex-col gap-2">
      <ComposedChart
        responsive
        aria-label={t.title}
        data={data}
        margin={{ top: 8, right: 8 }}
        style={{ width: '100%', height: 168 }}
      >
        <CartesianGrid vertical={false} stroke="var(--color-line)" />
        <XAxis
          {...AXIS}
          dataKey="at"
          type="number"
          domain={['dataMin', 'dataMax']}
          ticks={[0.1, 0.5, 0.9].map((part) => at + part * span)}
          tickFormatter={span > 2 * DAY_MS ? format.date : format.time}
          height={22}
        />
        <YAxis
          {...AXIS}
          domain={[0, 1]}
          ticks={[0, 0.5, 1]}
          tickFormatter={(value) => format.percent(value)}
          width={42}
        />
        <Tooltip
          isAnimationActive={false}
          labelFormatter={(time) => format.dateTime(Number(time))}
          formatter={(value) => format.percent(Number(value))}
          contentStyle={{
            background: 'var(--color-raised)',
            borderColor: 'var(--color-line)',
            borderRadius: 6,
            fontSize: 12,
          }}
        />
        <Area
          dataKey="share"
          name={share.name}
          type="stepBefore"
          stroke={share.color}
          strokeOpacity={0.4}
          fill={share.color}
          fillOpacity={0.1}
          isAnimationActive={false}
        />
        {lines.map(({ key, name, color }) => (
          <Line
            key={key}
            dataKey={key}
            name={name}
            stroke={color}
            strokeWidth={2}
            dot={false}
            isAnimationActive={false}
          />
        ))}
      </ComposedChart>
      <figcaption className="flex flex-wrap gap-x-4 gap-y-1 text-muted text-xs">
        {[share, ...lines].map(({ key, name, color }) => (
          <span key={key} className="flex items-center gap-1.5">
            <Dot color={color} />
            {name}
          </span>
        ))}
        {lines.length > 1 && <span className="text-faint">{t.chartHint}</span>}
      </figcaption>
    </figure>
  );
}
