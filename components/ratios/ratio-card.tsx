'use client';

import { Arm } from '@/lib/domain/bundle/bundle';
import { RATIOS } from '@/lib/domain/ratio/meanings';
import type { RatioName } from '@/lib/domain/ratio/ratio';
import { floorTo } from '@/lib/domain/ratio/spans';
import type { Output } from '../api';
import { useFormat, useLocale, useMessages } from '../i18n';
import { Card } from '../ui';
import { messages } from './messages';
import { MARK_COLORS, type Series, TimeChart } from './time-chart';
import { ARM_COLORS, useRatioFormat, valuesOf } from './values';

type Props = { name: RatioName; series: Output<'GET /ratios/series'>; onPick?(from: number, to: number): void };

const LOWEST_AXIS = { share: 0.1, perSecond: 10, milliseconds: 10 };

const Dot = ({ color }: { color: string }) => (
  <span className="inline-block size-2 shrink-0 rounded-full" style={{ background: color }} />
);

export function RatioCard({ name, series, onPick }: Props) {
  const t = useMessages(messages);
  const locale = useLocale();
  const { dateTime } = useFormat();
  const write = useRatioFormat();
  const format = (value: number) => write(name, value);
  const points = new Map(series.points.map((point) => [`${point.group} ${Date.parse(point.at)}`, point]));
  const arms = Arm.options.flatMap((arm) => {
    const whole = valuesOf(series.groups.find((figures) => figures.group === arm)?.ratios[name]);
    return whole ? { arm, ...whole } : [];
  });

  const lines = arms.flatMap(({ arm, before, after }): Series[] => {
    const at = (time: number) => valuesOf(points.get(`${arm} ${time}`)?.ratios[name]);
    const color = ARM_COLORS[arm];
    const unguarded = { key: `${arm}-before`, color, dashed: true, valueAt: (time: number) => at(time)?.before };
    return [...(before === after ? [] : [unguarded]), { key: arm, color, valueAt: (time) => at(time)?.after }];
  });

  const details = (time: number) => (
    <>
      <div className="text-muted">{dateTime(time)}</div>
      {arms.map(({ arm }) => {
        const point = points.get(`${arm} ${time}`);
        const values = valuesOf(point?.ratios[name]);
        if (!point || !values) return null;
        return (
          <div key={arm} className="flex items-center gap-1.5 tabular-nums">
            <Dot color={ARM_COLORS[arm]} />
            {t[arm]} <b className="font-medium">{format(values.after)}</b>
            <span className="text-muted">
              {values.before !== values.after && `${t.wasBefore(format(values.before))} · `}
              {t.turnCount(point.turns)}
            </span>
          </div>
        );
      })}
      {series.marks
        .filter(({ at }) => floorTo(Date.parse(at), series.stepMinutes) === time)
        .map(({ number, event, prompt }) => (
          <div key={`${number} ${event}`} style={{ color: MARK_COLORS[event] }}>
            {t.release} #{number} {prompt} · {t[event]}
          </div>
        ))}
    </>
  );

  return (
    <Card
      title={RATIOS[name].name[locale]}
      description={<span className="text-xs">{RATIOS[name].meaning[locale]}</span>}
      className="gap-2"
    >
      <dl className="flex min-h-12 flex-wrap gap-x-8 gap-y-1">
        {arms.map(({ arm, before, after }) => (
          <div key={arm} className="grid grid-cols-[auto_auto] content-start items-baseline justify-start gap-x-2">
            <dt className="flex items-center gap-1.5 text-muted text-xs">
              <Dot color={ARM_COLORS[arm]} />
              {t[arm]}
            </dt>
            <dd className="font-semibold text-xl tabular-nums tracking-tight">{format(after)}</dd>
            {before !== after && (
              <dd className="col-span-2 text-muted text-xs tabular-nums">{t.wasBefore(format(before))}</dd>
            )}
          </div>
        ))}
      </dl>
      <TimeChart
        label={RATIOS[name].name[locale]}
        period={series}
        lines={lines}
        format={format}
        atLeast={LOWEST_AXIS[RATIOS[name].unit]}
        details={details}
        onPick={onPick}
      />
    </Card>
  );
}
