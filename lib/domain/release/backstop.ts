import { type Evidence, logAboveLimit } from '../statistics/evidence';
import { type Cell, logFisher } from '../statistics/likelihood';
import { wilson } from '../statistics/wilson';
import type { Share } from './assignment';
import { type ArmCounts, addCells, asHarm, sumsOf } from './blocks';
import { MEASURE_NAMES } from './measure-names';
import type { Compared, Metric } from './metrics';

/** So small that all the looks of a rollout together seldom reach it by chance. */
const GROSS_AT = 1e-6;
const DOUBT_AT = 0.05;
/** Above this share, the live arm may be too small to show even that every call fails. */
const LIVE_THIN_ABOVE = 90;
/** An own ratio can triple with a campaign or a season, so without a live arm it must move this far to roll back. */
const BEYOND_DRIFT = 0.5;

/** What the backstop looks for. With `mostly`, a customer counts if it happened on most of their turns. */
export type BackstopEvent = Compared & Pick<Metric, 'weight'> & { mostly?: true };

const onMostTurns = (id: string, label: Compared['label']): BackstopEvent => ({
  id,
  key: id,
  label,
  kind: 'builtIn',
  worse: 'up',
  weight: 1,
  mostly: true,
});
const FAILING = onMostTurns('failing', MEASURE_NAMES.error);
const BLOCKED = onMostTurns('blocked', {
  en: 'Refused by a guard, or against the contract',
  zh: '被防护拒绝或不符合输出约定',
});

export const backstopEventsOf = (metrics: Metric[]): BackstopEvent[] => [
  ...metrics,
  ...(metrics.some(({ id }) => id === 'error') ? [FAILING] : []),
  BLOCKED,
];

/** Customers by arm, and how many of them met each event, by its key. */
export type EventTally = Partial<Record<string, ArmCounts>>;

/** A stretch of time under one share. `before` is live's last one of that length, where the live arm is too thin. */
export type TalliedPeriod = { tally: EventTally; before?: EventTally };

/** `against` says what `n0` and `x0` are: the live arm, live before the canary took its customers, or neither. */
export type ArmGap = ArmCounts & { event: BackstopEvent; against: 'live' | 'before' | 'nothing' };

/** What all turns show, counted in blocks or not: harm that is beyond chance, or a gap that may be harm. */
export type Backstop = { harm?: ArmGap; doubt?: ArmGap };

/** Since when the canary has had nearly every customer, if it has. */
export const liveArmSmallSince = (shares: Share[]): number | undefined =>
  shares[shares.findLastIndex(({ percent }) => percent <= LIVE_THIN_ABOVE) + 1]?.at;

/** Three times live's rate, and ten points more than it. With nobody on live, that rate is 0. */
function isWide({ n1, n0, x1, x0 }: Cell) {
  const live = n0 ? x0 / n0 : 0;
  return x1 / n1 >= Math.max(3 * live, live + 0.1);
}

/** Sales that fall from 30% to 5% are a wide gap, though customers without one rise only from 70% to 95%. */
const isWideFor = ({ worse }: Compared, { n1, n0, x1, x0 }: Cell) =>
  isWide({ n1, n0, x1, x0 }) || (worse === 'down' && isWide({ n1: n0, n0: n1, x1: n0 - x0, x0: n1 - x1 }));

/** The smallest gap that both arms' intervals allow. */
const leastGapOf = ({ n1, n0, x1, x0 }: Cell) => wilson(x1 / n1, n1).low - wilson(x0 / n0, n0).high;

const hitsMost = ({ n1, x1 }: Cell) => 2 * x1 > n1;

/** The log of the chance of a gap under no harm. Many own ratios share the false alarms of the few built-in ones. */
const logChanceOf = (gap: ArmGap) => logFisher(gap) - Math.log(Math.min(1, gap.event.weight));

const isDoubtful = (gap: ArmGap, logChance: number) => isWideFor(gap.event, gap) && logChance <= Math.log(DOUBT_AT);

/** Each way in which the canary is behind on one event. */
function gapsIn(event: BackstopEvent, { tally, before }: TalliedPeriod): { gap: ArmGap; logChance: number }[] {
  const counts = tally[event.key];
  if (!counts) return [];
  const now: ArmGap = { ...asHarm(event, counts), event, against: 'live' };
  const { n1, n0, x1, x0 } = now;
  // A new guard or contract is meant to stop some turns, but not to stop most customers.
  if (event === BLOCKED && !hitsMost(now)) return [];
  const gaps = x1 * n0 > x0 * n1 ? [{ gap: now, logChance: logChanceOf(now) }] : [];
  if (!before || !isWideFor(event, now)) return gaps;
  const earlier = before[event.key] ?? addCells([]);
  const joined: ArmCounts = {
    ...counts,
    n0: earlier.n0,
    x0: earlier.x0,
    sums: [sumsOf(counts)[0], sumsOf(earlier)[1]],
  };
  const past: ArmGap = { ...asHarm(event, joined), event, against: 'before' };
  // Rates drift, so a comparison that is not randomised needs a wide gap, to what is left of the live arm too.
  if (!isWideFor(event, past)) return gaps;
  const mayBeDrift = event.kind !== 'builtIn' && leastGapOf(past) < BEYOND_DRIFT;
  gaps.push({ gap: past, logChance: Math.max(logChanceOf(past), mayBeDrift ? Math.log(GROSS_AT) : -Infinity) });
  // Failing most customers is harm, however few live ever had.
  if (event.mostly) gaps.push({ gap: { ...now, against: 'nothing' }, logChance: -logAboveLimit(x1, n1, 0.5) });
  return gaps;
}

/** `step` is the time since the share last changed, and `recent` its end, where a sudden fault is not diluted. */
export function backstopOf(events: BackstopEvent[], step: TalliedPeriod, recent: TalliedPeriod): Backstop {
  const gaps = [step, recent]
    .flatMap((period) => events.flatMap((event) => gapsIn(event, period)))
    .sort((one, other) => one.logChance - other.logChance);
  if (gaps[0] && gaps[0].logChance < Math.log(GROSS_AT)) return { harm: gaps[0].gap };
  const doubt = gaps.find(({ gap, logChance }) => isDoubtful(gap, logChance))?.gap;
  if (doubt) return { doubt };
  // Where both arms fail, nothing shows that the canary would work.
  for (const event of events.filter(({ mostly }) => mostly)) {
    const cell = step.tally[event.key];
    if (cell && hitsMost(cell)) return { doubt: { ...cell, event, against: 'live' } };
  }
  return {};
}

/** The same doubt in the counted conversations, which a change of the share does not wipe out. */
export function possibleHarmIn({ metrics }: Evidence<Metric>): ArmGap | undefined {
  return metrics
    .map(({ evidence, ...event }): ArmGap => ({ ...addCells(evidence.cells), event, against: 'live' }))
    .find((gap) => isDoubtful(gap, logChanceOf(gap)) || (gap.event.id === 'error' && isWide(gap) && hitsMost(gap)));
}
