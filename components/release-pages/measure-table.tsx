import { MEAN_MEASURES } from '@/lib/domain/release/measure-names';
import { useMe } from '../api';
import { useFormat, useLocale, useMessages } from '../i18n';
import type { CanaryResultsOutput } from '../releases/types';
import { Badge, DataTable } from '../ui';
import { resultMessages } from './result-messages';

/** `isShownOnly` marks an own ratio that cannot roll this release back. */
export type Measure = CanaryResultsOutput['measures'][number] & { isShownOnly?: boolean };

const TONE = { better: 'ok', worse: 'danger', different: 'accent', unclear: 'neutral' } as const;
/** In a smaller arm even a wide gap stays unproven, so "no clear gap" would reassure for nothing. */
const FEWEST_TO_COMPARE = 20;
const NOTE = 'text-faint text-xs';
const short = (value: number) => String(Number(value.toPrecision(2)));
const signed = (value: number, text: (size: number) => string) =>
  `${value > 0 ? '+' : value < 0 ? '−' : ''}${text(Math.abs(value))}`;

/** Business staff get the verdict in words, without odds and p-values. */
export const useReadsStatistics = () => useMe().roles.some((role) => role !== 'business');

export function MeasureTable({ label, measures, slowMs }: { label: string; measures: Measure[]; slowMs: number }) {
  const t = useMessages(resultMessages);
  const locale = useLocale();
  const format = useFormat();
  const readsStatistics = useReadsStatistics();
  const amount = ({ name }: Measure) =>
    name === 'duration'
      ? format.duration
      : name === 'rating'
        ? format.number
        : name === 'cost'
          ? format.cost
          : format.percent;
  const gap = (measure: Measure, value: number) =>
    MEAN_MEASURES.includes(measure.name)
      ? signed(value, amount(measure))
      : t.points(signed(value * 100, (size) => size.toFixed(1)));
  const arm = (side: 'canary' | 'live') => (measure: Measure) => {
    const { value } = measure[side];
    return value === null ? <span className="text-faint">—</span> : amount(measure)(value);
  };
  const undecided = (p: number | null, fewest: number) =>
    !fewest ? t.noData : p === null || fewest < FEWEST_TO_COMPARE ? t.thin : t.unclear;
  function intervalOf(measure: Measure) {
    const { low, high } = measure.interval;
    if (low === null && high === null) return;
    if (MEAN_MEASURES.includes(measure.name)) return `${gap(measure, low ?? 0)} … ${gap(measure, high ?? 0)}`;
    return readsStatistics && t.odds(`${short(low ?? 0)}–${high === null ? '∞' : short(high)}`);
  }
  /** First what the two columns come to, then what the verdict rests on, where that is another figure. */
  function differenceOf(measure: Measure) {
    const { canary, live, difference } = measure;
    const plain = canary.value === null || live.value === null ? 0 : canary.value - live.value;
    const adjusted = difference !== null && gap(measure, difference);
    return (
      <>
        {plain ? <p>{gap(measure, plain)}</p> : <p className="text-faint">—</p>}
        {adjusted && adjusted !== gap(measure, plain) && <p className={NOTE}>{t.likeForLike(adjusted)}</p>}
      </>
    );
  }
  /** The day before is often a small sample, so the estimate never stands without its doubt. */
  function netOf({ differenceInDifferences: net }: Measure) {
    if (!net || net.high === net.low) return;
    const points = (share: number) => (share * 100).toFixed(1);
    return t.sinceBefore(`${signed(net.estimate, points)} ± ${points(net.high - net.estimate)}`);
  }
  const notesOn = ({ name, kind, canary, live, alertsOnly, isShownOnly }: Measure) =>
    [
      name === 'slow' && t.slowerThan(format.duration(slowMs)),
      (kind === 'score' || kind === 'judge') && t.scored(format.number(canary.total), format.number(live.total)),
      alertsOnly && t.alertsOnly,
      isShownOnly && t.notWatched,
    ].filter(Boolean);
  return (
    <DataTable
      label={label}
      rows={measures}
      rowKey={({ name }) => name}
      className="rounded-none border-x-0 border-b-0"
      columns={[
        {
          header: label,
          className: 'wrap-anywhere min-w-24',
          cell: (measure) => (
            <>
              {measure.label[locale]} <span className={NOTE}>{notesOn(measure).join(' · ')}</span>
            </>
          ),
        },
        { header: t.canary, align: 'right', className: 'w-20 whitespace-nowrap font-medium', cell: arm('canary') },
        { header: t.live, align: 'right', className: 'w-20 whitespace-nowrap', cell: arm('live') },
        {
          header: t.difference,
          align: 'right',
          from: 'sm',
          className: 'w-56',
          cell: (measure) => (
            <>
              {differenceOf(measure)}
              <p className={NOTE}>{intervalOf(measure)}</p>
              <p className={NOTE}>{netOf(measure)}</p>
            </>
          ),
        },
        {
          header: t.verdict,
          align: 'right',
          className: 'whitespace-nowrap sm:w-40',
          cell: ({ verdict, p, canary, live }) => (
            <>
              {verdict === 'unclear' ? (
                <span className="text-muted text-xs">{undecided(p, Math.min(canary.total, live.total))}</span>
              ) : (
                <Badge tone={TONE[verdict]}>{t[verdict]}</Badge>
              )}
              {readsStatistics && p !== null && p < 1 && (
                <p className={NOTE}>{p < 0.001 ? 'p < 0.001' : `p = ${short(p)}`}</p>
              )}
            </>
          ),
        },
      ]}
    />
  );
}
