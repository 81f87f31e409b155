import { type Figures, LATENCY, ratioIn } from '../metrics/tally';
import type { KnownRatio } from '../ratio-definitions/catalog';
import { sum } from '../statistics/averages';
import { MINUTE_MS } from '../time';
import {
  type Breach,
  beyondChance,
  FEWEST_EVENTS,
  FEWEST_TURNS,
  type PromptObservations,
  per,
  type Reading,
  repeated,
  type Watch,
  type WindowFigures,
  Z,
} from './observations';

/** A busy prompt is judged on its last minute, and a quiet one on the shortest window that has enough turns. */
export const WINDOWS = [1, 5, 30, 360] as const;

type Check = {
  rule: string;
  read(figures: Figures): Reading;
  /** Undefined when there is nothing to hold it against. */
  limit(usual: number | null, threshold: number): number | undefined;
  fewest: number;
  /** Whether a reading past the limit is more than chance. By default, enough volume is. */
  sure?(reading: Reading, limit: number, figures: WindowFigures): boolean;
  falling?: boolean;
  stated?: boolean;
  /** The judge's samples are so few that half an hour may have none. */
  slow?: boolean;
};

/** Frames a second. Any model streams faster than a screen should redraw, so only a rise is news. */
const REDRAWS = { presumed: 50, calm: 10 };

const often = (reading: Reading, limit: number) => repeated(reading) && beyondChance(reading, limit);

const beforeGuards = (id: string) => (figures: Figures) => {
  const { count, countBeforeGuards, total } = ratioIn(figures, id);
  return { ...per(countBeforeGuards, total), met: per(count, total).value };
};

function shareChecks({ id: rule, alert }: KnownRatio, prompt: PromptObservations['prompt']): Check[] {
  const { min, max, intended } = prompt?.ratios?.[rule] ?? {};
  const allowed = Math.max(max ?? 0, (rule === 'emoji' && prompt?.style?.emoji_share) || 0);
  const styled = rule === 'emoji' && prompt?.style?.emoji_share !== undefined;
  const presumed = max !== undefined || styled ? 0 : (alert?.presumed ?? 0);
  // Three refusals in a row are a burst, however quiet the prompt is.
  const fewest = rule === 'refusedAction' ? FEWEST_EVENTS : FEWEST_TURNS;
  const read = (figures: Figures) => per(ratioIn(figures, rule).count, ratioIn(figures, rule).total);
  return [
    { rule, read, fewest, limit: () => max, sure: often, stated: true },
    { rule, read, fewest, limit: () => min, sure: beyondChance, stated: true, falling: true },
    {
      rule,
      read: beforeGuards(rule),
      fewest,
      limit: (usual, rise) => (intended === 'up' ? undefined : Math.max(usual ?? presumed, allowed) + rise),
      sure: rule === 'refusedAction' ? repeated : often,
    },
  ];
}

/**
 * A p95 is an estimate within its bucket. The proof is the turns in the buckets wholly above the ceiling, or else that
 * even the others are over it on average.
 */
function isSurelySlow({ total }: Reading, ceiling: number, { latencies = [], ratios: { latency } }: WindowFigures) {
  const above = latencies.map((turns, bucket) => (LATENCY.lower(bucket) >= ceiling ? turns : 0));
  const slow = per(sum(above), total);
  const othersMs = latency.count - sum(above.map((turns, bucket) => turns * LATENCY.upper(bucket)));
  return (slow.value > 0.05 && often(slow, 0.05)) || othersMs > ceiling * (total - sum(above));
}

const ceilingChecks = (prompt: PromptObservations['prompt']): Check[] => [
  {
    rule: 'latency',
    read: ({ latencyP95Ms, turns }) => ({ value: latencyP95Ms ?? 0, total: latencyP95Ms === null ? 0 : turns }),
    fewest: FEWEST_TURNS,
    limit: () => prompt?.ratios?.latency?.max,
    sure: isSurelySlow,
    stated: true,
  },
  {
    rule: 'cost',
    read: ({ cost }) => per(cost.amount, cost.pricedTurns),
    fewest: FEWEST_TURNS,
    limit: () => prompt?.ratios?.cost?.max,
    // Rollups keep no spread. A turn's cost is taken to vary by as much as its mean.
    sure: ({ value, total }, ceiling) => value > ceiling * (1 + Z / Math.sqrt(total)),
    stated: true,
  },
];

const OTHER_CHECKS: Check[] = [
  {
    rule: 'redraws',
    read: beforeGuards('redraws'),
    fewest: 5,
    limit: (usual, rise) => Math.max(REDRAWS.calm, (usual ?? REDRAWS.presumed) * (1 + rise)),
  },
  {
    rule: 'outputTokens',
    read: ({ tokens, turns }) => ({ value: tokens.outputP95 ?? 0, total: tokens.outputP95 === null ? 0 : turns }),
    // A p95 of fewer turns is one or two long replies.
    fewest: 100,
    limit: (usual, rise) => (usual ? usual * (1 + rise) : undefined),
  },
  {
    rule: 'unsupported',
    read: ({ unsupported }) => per(unsupported.count, unsupported.total),
    fewest: FEWEST_TURNS,
    limit: (_, share) => share,
    sure: repeated,
    slow: true,
  },
  {
    rule: 'drift',
    read: ({ drift }) => per(drift.sum, drift.total),
    fewest: FEWEST_TURNS,
    limit: (usual, rise) => (usual === null ? undefined : usual + rise),
  },
  {
    rule: 'quality',
    read: ({ quality }) => per(quality.sum, quality.total),
    fewest: FEWEST_TURNS,
    limit: (usual, fall) => (usual === null ? undefined : usual - fall),
    falling: true,
    slow: true,
  },
];

/** The shortest window with enough volume says whether it is happening now. Any window may prove it. */
function run(
  check: Check,
  { windows, day, firing, recovered }: PromptObservations,
  threshold: number,
  now: number,
): Breach | undefined {
  const { rule, read, fewest, sure = () => true, falling, stated } = check;
  const history = day && read(day);
  const learnt = history && history.total >= Math.max(fewest, FEWEST_TURNS) ? history.value : null;
  const frozen = firing.get(rule);
  const usual = frozen === undefined ? learnt : frozen;
  const limit = check.limit(usual, threshold);
  if (limit === undefined) return;
  const isPast = ({ value, total }: Reading) => total > 0 && (falling ? value < limit : value > limit);
  // A window that still holds the last incident would tell it again. Each reaches back to a whole minute.
  const since = firing.has(rule) ? 0 : (recovered?.get(rule) ?? 0);
  const all = windows
    .filter(({ minutes }) => now - (minutes + 1) * MINUTE_MS >= since)
    .map(({ minutes, figures }) => ({ ...read(figures), minutes, figures }));
  const goesOn = check.slow || all.some((reading) => reading.minutes === WINDOWS.at(-2) && isPast(reading));
  const readings = all.filter(({ minutes, total }) =>
    minutes === WINDOWS.at(-1) ? goesOn && total >= Math.max(fewest, FEWEST_TURNS) : total >= fewest,
  );
  const [latest] = readings;
  if (!latest || !isPast(latest)) return;
  const proof = firing.has(rule)
    ? latest
    : readings.find((reading) => isPast(reading) && sure(reading, limit, reading.figures));
  if (!proof) return;
  const { figures: _, ...reading } = proof;
  return { rule, limit, usual, stated, ...reading };
}

const watchOf = (check: Check): Watch => ({
  ...check,
  breach: (watched, threshold, now, fixed) =>
    run(fixed === undefined ? check : { ...check, limit: () => fixed }, watched, threshold, now),
  latest({ windows }) {
    const readings = windows
      .filter(({ minutes }) => check.slow || minutes !== WINDOWS.at(-1))
      .map(({ figures }) => check.read(figures))
      .filter(({ total }) => total > 0);
    return (readings.find(({ total }) => total >= check.fewest) ?? readings[0])?.value;
  },
});

export const builtInWatches = ({ ratios, prompt }: PromptObservations): Watch[] =>
  [
    ...ratios.filter(({ kind, alert }) => kind === 'builtIn' && alert).flatMap((ratio) => shareChecks(ratio, prompt)),
    ...ceilingChecks(prompt),
    ...OTHER_CHECKS,
  ].map(watchOf);
