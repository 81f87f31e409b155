import type { Figures } from '../metrics/tally';
import type { Prompt } from '../prompt/schema';
import type { KnownRatio } from '../ratio-definitions/catalog';
import type { WatchedRatio } from './rules';

/** `latencies` counts the turns in each bucket of `LATENCY`. */
export type WindowFigures = Figures & { latencies?: number[] };

/** Consecutive periods of the past week, oldest first. The recent ones are the shortest. */
export type Steps = (Pick<Figures, 'ratios'> & { start: number; end: number })[];

/** What is known of one prompt in one environment. */
export type PromptObservations = {
  ratios: KnownRatio[];
  windows: { minutes: number; figures: WindowFigures }[];
  /** The day before the last few minutes. */
  day?: Figures;
  /** The latest minutes that had turns, oldest first. */
  minutes: (Figures & { start: number })[];
  /** Read only where there are own ratios. */
  steps?: Steps;
  /** For each event ratio, the time after a turn by which nearly all its reports have come. */
  delays?: Map<string, number>;
  /** From this moment on, some turns are in the own ratios' totals, and not yet in their counts. */
  uncountedFrom?: number;
  prompt?: Pick<Prompt, 'ratios' | 'style'>;
  /** For each rule that is firing, what was usual when it began. */
  firing: Map<string, number | null>;
  /** For each rule that has recovered lately, when it was last seen. */
  recovered?: Map<string, number>;
};

export type Reading = {
  value: number;
  total: number;
  /** What customers met, where the guards stood between. */
  met?: number;
};

export type Breach = Reading & {
  rule: string;
  limit: number;
  usual: number | null;
  minutes: number;
  stated?: boolean;
  /** The last minutes that are left out, since their reports may yet come. */
  unsettled?: number;
};

export type Limit = { value: number; falling: boolean; stated: boolean; own?: WatchedRatio };

/** One way in which a rule can be breached. */
export type Watch = {
  rule: string;
  stated?: boolean;
  falling?: boolean;
  /** With `limit`, that is used in place of today's. */
  breach(watched: PromptObservations, threshold: number, now: number, limit?: number): Breach | undefined;
  /** Its value now, if there is enough traffic to have one. */
  latest(watched: PromptObservations, now: number): number | null | undefined;
};

export const FEWEST_TURNS = 20;
export const FEWEST_EVENTS = 3;
/** Standard errors, for a one-sided test at 99%. */
export const Z = 2.33;

export const per = (sum: number, total: number): Reading => ({ value: total ? sum / total : 0, total });

export const beyondChance = ({ value, total }: Reading, share: number) =>
  Math.abs(value - share) > Z * Math.sqrt((share * (1 - share)) / total);
export const repeated = ({ value, total }: Reading) => Math.round(value * total) >= FEWEST_EVENTS;
