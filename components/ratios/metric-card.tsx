import { ChevronRight, Stethoscope } from 'lucide-react';
import Link from 'next/link';
import { usePathname, useRouter } from 'next/navigation';
import { ceilTo, floorTo } from '@/lib/domain/ratio/rollups';
import { MINUTE_MS } from '@/lib/domain/time';
import { useMay } from '../api';
import { useLocale, useMessages } from '../i18n';
import { ownRatioHref } from '../known-ratios/use-ratios';
import { Badge, Card, LinkButton } from '../ui';
import { Dot } from './legend';
import { ratioMessages } from './messages';
import { type ChartMetric, type ChartUnit, isOwn, useUnits } from './metrics';
import { OwnRatioNote } from './own-ratio-note';
import { PointDetails } from './point-details';
import { triageHref, turnsHref } from './scope';
import { type ChartLine, TimeChart } from './time-chart';
import { type ChartData, QUIET_COLOR } from './use-series';

const LOWEST_AXIS: Record<ChartUnit, number> = {
  share: 0.1,
  perSecond: 10,
  milliseconds: 10,
  distance: 1,
  score: 5,
  money: 0,
  count: 10,
};
/** With more lines than this, their figures are in the table and on hover. */
const MOST_HEADLINES = 2;

/** `isExplained` says that triage is already on the screen. */
type Props = ChartData & { isExplained?: boolean };

function MetricCard({ metric, isExplained, ...charted }: Props & { metric: ChartMetric }) {
  const { series, groups, selection } = charted;
  const { name, meaning, unit, id, valuesOf, behind } = metric;
  const t = useMessages(ratioMessages);
  const locale = useLocale();
  const router = useRouter();
  const pathname = usePathname();
  const mayReadTurns = useMay('conversation:read');
  const format = useUnits()[unit];

  const values = new Map(series.points.map((point) => [`${Date.parse(point.at)} ${point.group}`, valuesOf(point)]));
  const measured = groups.flatMap((group) => {
    const whole = valuesOf(group);
    return whole ? { ...group, ...whole } : [];
  });
  const isWholeStep = (time: number) =>
    time >= Date.parse(series.from) && time + series.stepMinutes * MINUTE_MS <= Date.parse(series.to);
  const isFew = groups.length <= MOST_HEADLINES;
  const lines = measured.toReversed().flatMap(({ group, color, before, after }, rank): ChartLine[] => {
    const at = (time: number) => values.get(`${time} ${group}`);
    const key = series.by === 'arm' ? group : String(rank);
    const guarded = { key, color, valueAt: (time: number) => at(time)?.after };
    // A total over part of a step would read as a fall, so the line is dashed there.
    if (metric.isTotal)
      return [
        { ...guarded, key: `${key}-partial`, dashed: true },
        { ...guarded, valueAt: (time) => (isWholeStep(time) ? at(time)?.after : undefined) },
      ];
    if (before === after || color === QUIET_COLOR) return [guarded];
    return [{ key: `${key}-before`, color, dashed: true, valueAt: (time) => at(time)?.before }, guarded];
  });

  const accepted = metric.rangeIn?.(series.accepted);
  const { min = 0, max = 1 } = accepted ?? {};
  // A share's band needs no edge at 100%.
  const range =
    (accepted?.min ?? accepted?.max) === undefined
      ? undefined
      : { min, max: unit === 'share' && max === 1 ? undefined : max };
  const isOut = measured.some(({ after }) => after < min || after > max);
  const ownId = isOwn(metric) && id;

  function openTurns(from: number, to: number) {
    const highest = Math.max(0, ...groups.map(({ group }) => values.get(`${from} ${group}`)?.after ?? 0));
    // The first and last steps may reach beyond the period.
    const [start, end] = [
      Math.max(from, floorTo(Date.parse(series.from), 1)),
      Math.min(to, ceilTo(Date.parse(series.to), 1)),
    ];
    const period = { from: new Date(start).toISOString(), to: new Date(end).toISOString() };
    router.push(turnsHref({ ...selection, ...behind?.(highest), ...period }));
  }

  return (
    <Card className="gap-2">
      <header className="flex items-start gap-2">
        <div className="min-w-0 flex-1">
          <h2 className="wrap-anywhere flex flex-wrap items-center gap-x-2 font-semibold">
            {ownId && pathname !== ownRatioHref(ownId) ? (
              <Link href={ownRatioHref(ownId)} prefetch={false} className="hover:text-accent">
                {name[locale]}
                <ChevronRight className="mb-0.5 inline size-3.5 text-faint" />
              </Link>
            ) : (
              name[locale]
            )}
            {range && (
              <Badge tone={isOut ? 'danger' : 'neutral'}>
                {unit === 'share'
                  ? (isOut ? t.outOfRange : t.accepted)(`${format(min)}–${format(max)}`)
                  : (isOut ? t.overCeiling : t.ceiling)(format(max))}
              </Badge>
            )}
          </h2>
          <p className="wrap-anywhere line-clamp-2 text-muted text-xs">{meaning[locale]}</p>
        </div>
        {id && !isExplained && measured.length > 0 && (
          <LinkButton
            size="sm"
            variant="ghost"
            icon={Stethoscope}
            href={triageHref(selection, id)}
            className="-mt-1 -mr-2"
          >
            {t.why}
          </LinkButton>
        )}
      </header>
      {ownId && <OwnRatioNote id={ownId} selection={selection} />}
      {measured.length === 0 ? (
        <p className="grid min-h-28 flex-1 place-items-center text-faint">{ownId ? t.nothingCounted : t.notMeasured}</p>
      ) : (
        <div className="mt-auto flex flex-col gap-2">
          {isFew && (
            <dl className="flex min-h-12 flex-wrap gap-x-8 gap-y-1">
              {measured.map(({ group, label, color, before, after }) => (
                <div
                  key={group}
                  className="grid grid-cols-[auto_auto] content-start items-baseline justify-start gap-x-2"
                >
                  <dt className="flex max-w-40 items-center gap-1.5 text-muted text-xs">
                    <Dot color={color} />
                    <span className="truncate">{label}</span>
                  </dt>
                  <dd className="font-semibold text-xl tabular-nums tracking-tight">{format(after)}</dd>
                  {before !== after && (
                    <dd className="col-span-2 text-muted text-xs tabular-nums">{t.wasBefore(format(before))}</dd>
                  )}
                </div>
              ))}
            </dl>
          )}
          <TimeChart
            label={name[locale]}
            period={series}
            lines={lines}
            range={range}
            format={format}
            atLeast={LOWEST_AXIS[unit]}
            details={(time) => <PointDetails {...charted} metric={metric} time={time} />}
            onPick={mayReadTurns ? openTurns : undefined}
          />
        </div>
      )}
    </Card>
  );
}

export function MetricCards({ metrics, ...charted }: Props & { metrics: ChartMetric[] }) {
  return (
    <div className="grid grid-cols-[repeat(auto-fit,minmax(min(100%,19rem),1fr))] gap-4">
      {metrics.map((metric) => (
        <MetricCard key={`${metric.id} ${metric.name.en}`} metric={metric} {...charted} />
      ))}
    </div>
  );
}
