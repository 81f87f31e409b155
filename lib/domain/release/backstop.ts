import { type Evidence, logAboveLimit } from '../statistics/evidence';
import { type Cell, logFisher } from '../statistics/likelihood';
import type { Share } from './assignment';
import { earlyOutcomes, lateOutcomes, type SeenTurn } from './outcomes';
import type { MetricName, Watch } from './watch';

/** So small that all the looks of a rollout together seldom reach it by chance. */
const GROSS_AT = 1e-6;
const DOUBT_AT = 0.05;
/** Above this share, the live arm may be too small to show even that every call fails. */
const LIVE_THIN_ABOVE = 90;

/** `failing` is that most of a customer's turns failed, and `blocked` that a guard refused most or they broke the contract. */
type EventName = MetricName | 'failing' | 'blocked';

/** Customers by arm, and how many of them met each event. */
type EventTally = Partial<Record<EventName, Cell>>;

/** A stretch of time under one share. `before` is live's last one of that length, where the live arm is too thin. */
export type TalliedPeriod = { tally: EventTally; before?: EventTally };

/** `against` says what `n0` and `x0` are: the live arm, live before the canary took its customers, or neither. */
export type ArmGap = Cell & { name: EventName; against: 'live' | 'before' | 'nothing' };

/** What all turns show, counted in blocks or not: harm that is beyond chance, or a gap that may be harm. */
export type Backstop = { harm?: ArmGap; doubt?: ArmGap };

/** `refused` is that the customer got a guard's preset reply, and no model was asked. */
export type CheckedTurn = SeenTurn & { refused: boolean };

type BackstopCustomer = { canary: boolean; conversations: CheckedTurn[][] };

/** A missing completion counts only in conversations that began by `settledBy`. */
export function tallyEvents(
  customers: BackstopCustomer[],
  { metrics, slowMs, ranges }: Watch,
  settledBy: number,
): EventTally {
  const names: EventName[] = [...metrics, ...(metrics.includes('error') ? ['failing' as const] : []), 'blocked'];
  const heedsContract = ranges.contractFailure?.intended !== 'up';
  const tally: EventTally = {};
  for (const { canary, conversations } of customers) {
    const turns = conversations.flat();
    const early = earlyOutcomes(turns, slowMs);
    const late = conversations.map((each) => ({ ...lateOutcomes(each), startedAt: each[0]?.startedAt ?? 0 }));
    const settled = late.filter(({ startedAt }) => startedAt <= settledBy);
    const any = (all: Partial<Record<string, number>>[], name: string) => all.some((outcomes) => outcomes[name]);
    const mostly = (holds: (turn: CheckedTurn) => unknown) => 2 * turns.filter(holds).length > turns.length;
    const met: Partial<Record<string, number | boolean>> = {
      ...early,
      failing: mostly(({ measures }) => measures.error?.count),
      blocked: mostly(({ refused, measures }) => refused || (heedsContract && measures.contractFailure?.count)),
      thumbsDown: any(late, 'thumbsDown'),
      incomplete: settled.length ? any(settled, 'incomplete') : undefined,
    };
    for (const name of names) {
      if (met[name] === undefined) continue;
      tally[name] ??= { n1: 0, n0: 0, x1: 0, x0: 0 };
      tally[name][canary ? 'n1' : 'n0']++;
      tally[name][canary ? 'x1' : 'x0'] += Number(met[name]);
    }
  }
  return tally;
}

/** Since when the canary has had nearly every customer, if it has. */
export const liveArmSmallSince = (shares: Share[]): number | undefined =>
  shares[shares.findLastIndex(({ percent }) => percent <= LIVE_THIN_ABOVE) + 1]?.at;

/** Three times live's rate, and ten points more than it. With nobody on live, that rate is 0. */
function isWide({ n1, n0, x1, x0 }: Cell) {
  const live = n0 ? x0 / n0 : 0;
  return x1 / n1 >= Math.max(3 * live, live + 0.1);
}

const hitsMost = ({ n1, x1 }: Cell) => 2 * x1 > n1;

const isDoubtful = (cell: Cell, logChance: number) => isWide(cell) && logChance <= Math.log(DOUBT_AT);

/** Each way in which the canary is behind, with the log of the chance of that under no harm. */
function gapsIn({ tally, before }: TalliedPeriod): { gap: ArmGap; logChance: number }[] {
  return (Object.entries(tally) as [ArmGap['name'], Cell][]).flatMap(([name, cell]) => {
    const { n1, n0, x1, x0 } = cell;
    const gaps: { gap: ArmGap; logChance: number }[] = [];
    // A new guard or contract is meant to stop some turns, but not to stop most customers.
    if (name === 'blocked' && !hitsMost(cell)) return gaps;
    if (x1 * n0 > x0 * n1) gaps.push({ gap: { ...cell, name, against: 'live' }, logChance: logFisher(cell) });
    // Rates drift, so a comparison that is not randomised needs a wide gap, to what is left of the live arm too.
    const past = { n1, x1, n0: before?.[name]?.n0 ?? 0, x0: before?.[name]?.x0 ?? 0 };
    if (!before || !isWide(cell) || !isWide(past)) return gaps;
    gaps.push({ gap: { ...past, name, against: 'before' }, logChance: logFisher(past) });
    // Failing most customers is harm, however few live ever had.
    if (name === 'failing' || name === 'blocked')
      gaps.push({ gap: { ...cell, name, against: 'nothing' }, logChance: -logAboveLimit(x1, n1, 0.5) });
    return gaps;
  });
}

/** `step` is the time since the share last changed, and `recent` its end, where a sudden fault is not diluted. */
export function backstopOf(step: TalliedPeriod, recent: TalliedPeriod): Backstop {
  const gaps = [step, recent].flatMap(gapsIn).sort((one, other) => one.logChance - other.logChance);
  if (gaps[0] && gaps[0].logChance < Math.log(GROSS_AT)) return { harm: gaps[0].gap };
  const doubt = gaps.find(({ gap, logChance }) => isDoubtful(gap, logChance))?.gap;
  if (doubt) return { doubt };
  // Where both arms fail, nothing shows that the canary would work.
  for (const name of ['failing', 'blocked'] as const) {
    const cell = step.tally[name];
    if (cell && hitsMost(cell)) return { doubt: { ...cell, name, against: 'live' } };
  }
  return {};
}

/** The same doubt in the counted conversations, which a change of the share does not wipe out. */
export function possibleHarmIn({ metrics }: Evidence<MetricName>): ArmGap | undefined {
  return metrics
    .map(({ name, evidence }): ArmGap => ({ ...evidence.total, name, against: 'live' }))
    .find((gap) => isWide(gap) && (isDoubtful(gap, logFisher(gap)) || (gap.name === 'error' && hitsMost(gap))));
}
