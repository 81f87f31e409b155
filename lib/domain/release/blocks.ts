import { blockDifference } from '../statistics/ab-table';
import type { Cell } from '../statistics/likelihood';
import type { Moments } from '../statistics/mean-difference';
import type { Share } from './assignment';
import type { Compared } from './metrics';

/** The canary's, then the live arm's. */
type Pair = [number, number];

/** What one conversation adds to its block. Yes is 1. */
export type Outcomes = Partial<Record<string, number>>;

export type Block = {
  endsAt: number;
  percent: number;
  /** In a block of returning customers, the share that they are known to be outside of. */
  floor?: number;
  units: Pair;
  /** The units that were surely drawn under this share. */
  draws: Pair;
  /** An outcome is missing until its window has passed. */
  totals: Partial<Record<string, Pair>>;
};

/** A user or conversation, when it was first seen. */
export type Arrival = { startedAt: number; canary: boolean };

const FEWEST_UNITS = 20;
/** Replicas learn of a new share within this time. */
const SETTLING_MS = 500;

export const countArms = (arrivals: Pick<Arrival, 'canary'>[]): Pair => {
  const canary = arrivals.filter((arrival) => arrival.canary).length;
  return [canary, arrivals.length - canary];
};

/** A rise of the share to a new height, which holds until the next. `floor` is the height before it. */
export type Reassignment = { at: number; until: number; floor: number };

/** Whoever is still on live moves at such a rise by pure chance, whatever went before, and so may count once more. */
export function reassignmentsOf(shares: Share[]): Reassignment[] {
  const rises = shares.flatMap(({ at, percent }, index) => {
    const floor = Math.max(...shares.slice(0, index).map((share) => share.percent));
    return index && percent > floor ? [{ at, floor }] : [];
  });
  return rises.map((rise, index) => ({ ...rise, until: rises[index + 1]?.at ?? Infinity }));
}

/** The chance that each of a block's units had of getting the canary. */
export const canaryProbability = ({ percent, floor = 0 }: Block) => Math.max(0, percent - floor) / (100 - floor);

type Timing = {
  shares: Share[];
  look: number;
  /** Everything before this moment has arrived. */
  until: number;
  /** Close the last block however small it is. */
  flush: boolean;
  floor?: number;
};

/**
 * Groups arrivals, which are in order, into blocks. One closes at the first tick at which it holds enough units, and
 * always when the share changes. Arrivals after the last closed block are left for later.
 */
export function cutBlocks<Unit extends Arrival>(arrivals: Unit[], { shares, look, until, flush, floor }: Timing) {
  const origin = shares[0]?.at ?? 0;
  const blocks: { block: Block; members: Unit[] }[] = [];
  for (let from = 0; from < arrivals.length; ) {
    const begins = arrivals[from]?.startedAt ?? 0;
    const index = shares.findLastIndex(({ at }, place) => !place || at <= begins);
    const { at, percent } = shares[index] as Share;
    const filled = arrivals[from + FEWEST_UNITS - 1]?.startedAt ?? Infinity;
    const tick = origin + (Math.floor((filled - origin) / look) + 1) * look;
    const endsAt = Math.ceil(Math.min(tick, shares[index + 1]?.at ?? Infinity, flush ? until : Infinity));
    if (endsAt > until) break;
    let to = from + 1;
    while ((arrivals[to]?.startedAt ?? Infinity) < endsAt) to++;
    const members = arrivals.slice(from, to);
    // Before the first share there was no draw at all, so it needs no settling.
    const draws = countArms(members.filter(({ startedAt }) => !index || startedAt >= at + SETTLING_MS));
    blocks.push({ members, block: { endsAt, percent, floor, units: countArms(members), draws, totals: {} } });
    from = to;
  }
  return blocks;
}

export function sumOutcomes<Unit extends Pick<Arrival, 'canary'>>(
  units: Unit[],
  outcomesOf: (unit: Unit) => Outcomes,
): Block['totals'] {
  const totals: Block['totals'] = {};
  for (const unit of units) {
    for (const [name, value = 0] of Object.entries(outcomesOf(unit))) {
      totals[name] ??= [0, 0];
      totals[name][unit.canary ? 0 : 1] += value;
    }
  }
  return totals;
}

/** `sums` are what people are told: the events as they happened, or the scores that they were drawn from. */
export type ArmCounts = Cell & { sums?: Pair };

export const sumsOf = ({ x1, x0, sums }: ArmCounts): Pair => sums ?? [x1, x0];

export function asSeen(counts: ArmCounts): Cell {
  const [x1, x0] = sumsOf(counts);
  return { n1: counts.n1, n0: counts.n0, x1, x0 };
}

/** An outcome that only some units have is counted out of those. */
export const contingencyCellsOf = (blocks: Pick<Block, 'units' | 'totals'>[], outcome: string): ArmCounts[] =>
  blocks.flatMap(({ units, totals }) => {
    const [events, [n1, n0]] = [totals[outcome], totals[`${outcome}.count`] ?? units];
    return events ? [{ n1, n0, x1: events[0], x0: events[1], sums: totals[`${outcome}.sum`] }] : [];
  });

/** Where a fall is harm, the bad event is that it did not happen. */
export const asHarm = ({ worse }: Pick<Compared, 'worse'>, cell: ArmCounts): ArmCounts =>
  worse === 'down' ? { ...cell, x1: cell.n1 - cell.x1, x0: cell.n0 - cell.x0, sums: sumsOf(cell) } : cell;

/** Drawing events from scores adds noise. A gap is the scores' own only if they show at least half of it. */
export const isShownByScores = (cells: ArmCounts[]) =>
  (blockDifference(cells.map(asSeen)) ?? 0) / (blockDifference(cells) ?? 0) >= 0.5;

export function addCells(cells: ArmCounts[]): ArmCounts {
  const total = (count: keyof Cell) => sumOf(cells, (cell) => cell[count]);
  const sums: Pair = [sumOf(cells, (cell) => sumsOf(cell)[0]), sumOf(cells, (cell) => sumsOf(cell)[1])];
  return { n1: total('n1'), n0: total('n0'), x1: total('x1'), x0: total('x0'), sums };
}

export const momentsOf = (blocks: Block[], amount: string): [Moments, Moments][] =>
  blocks.map(({ totals }) => {
    const arm = (index: 0 | 1) => {
      const part = (name: keyof Moments) => totals[`${amount}.${name}`]?.[index] ?? 0;
      return { count: part('count'), sum: part('sum'), squares: part('squares') };
    };
    return [arm(0), arm(1)];
  });

export const sumOf = <Item>(items: Item[], of: (item: Item) => number) =>
  items.reduce((sum, item) => sum + of(item), 0);
