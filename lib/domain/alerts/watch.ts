import type { Figures } from '../metrics/tally';
import type { Ending } from '../notifications/alert-state';
import type { Prompt } from '../prompt/schema';
import { ShareName } from '../prompt/sections/ratios';
import { MINUTE_MS } from '../time';
import { type RuleName, type RuleOverrides, settingOf } from './rules';

/** A busy prompt is judged on its last minute, and a quiet one on the shortest window that has enough turns. */
export const WINDOWS = [1, 5, 30, 360] as const;
export const SLOW_MINUTES = 5;

/** What is known of one prompt in one environment. */
export type PromptObservations = {
  windows: { minutes: number; figures: Figures }[];
  /** The day before the last few minutes. */
  day?: Figures;
  /** The latest minutes that had turns, oldest first. */
  minutes: (Figures & { start: number })[];
  prompt?: Pick<Prompt, 'ratios' | 'style'>;
  /** For each rule that is firing, what was usual when it began. */
  firing: Map<RuleName, number | null>;
  /** For each rule that has recovered lately, when it was last seen. */
  recovered?: Map<RuleName, number>;
};

export type Breach = {
  rule: RuleName;
  value: number;
  limit: number;
  usual: number | null;
  total: number;
  minutes: number;
  /** What customers met, where the guards stood between. */
  met?: number;
  stated?: boolean;
};

type Reading = { value: number; total: number; met?: number };
type Check = {
  rule: RuleName;
  read(figures: Figures): Reading;
  /** Undefined when there is nothing to hold it against. */
  limit(usual: number | null, threshold: number): number | undefined;
  fewest: number;
  /** Whether a reading past the limit is more than chance. By default, enough volume is. */
  sure?(reading: Reading, limit: number): boolean;
  falling?: boolean;
  stated?: boolean;
  /** The judge's samples are so few that half an hour may have none. */
  slow?: boolean;
};

const FEWEST_TURNS = 20;
const FEWEST_EVENTS = 3;
/** Taken as usual until a prompt has a history. */
const PRESUMED: Partial<Record<ShareName, number>> = { emoji: 0.2, repeat: 0.05, contractFailure: 0.1 };
/** Frames a second. Any model streams faster than a screen should redraw, so only a rise is news. */
const REDRAWS = { presumed: 50, calm: 10 };

/** A one-sided score test at 99%. */
const beyondChance = ({ value, total }: Reading, limit: number) =>
  Math.abs(value - limit) > 2.33 * Math.sqrt((limit * (1 - limit)) / total);
const repeated = ({ value, total }: Reading) => Math.round(value * total) >= FEWEST_EVENTS;
const often = (reading: Reading, limit: number) => repeated(reading) && beyondChance(reading, limit);

const per = (sum: number, total: number) => ({ value: total ? sum / total : 0, total });
const beforeGuards = (name: ShareName | 'redraws') => (figures: Figures) => {
  const { count, countBeforeGuards, total } = figures.ratios[name];
  return { ...per(countBeforeGuards, total), met: per(count, total).value };
};

function shareChecks(rule: ShareName, prompt: PromptObservations['prompt']): Check[] {
  const { min, max, intended } = prompt?.ratios?.[rule] ?? {};
  const allowed = Math.max(max ?? 0, (rule === 'emoji' && prompt?.style?.emoji_share) || 0);
  const styled = rule === 'emoji' && prompt?.style?.emoji_share !== undefined;
  const presumed = max !== undefined || styled ? 0 : (PRESUMED[rule] ?? 0);
  // Three refusals in a row are a burst, however quiet the prompt is.
  const fewest = rule === 'refusedAction' ? FEWEST_EVENTS : FEWEST_TURNS;
  const read = ({ ratios }: Figures) => per(ratios[rule].count, ratios[rule].total);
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
    .map(({ minutes, figures }) => ({ ...read(figures), minutes }));
  const goesOn = check.slow || all.some((reading) => reading.minutes === WINDOWS.at(-2) && isPast(reading));
  const readings = all.filter(({ minutes, total }) =>
    minutes === WINDOWS.at(-1) ? goesOn && total >= Math.max(fewest, FEWEST_TURNS) : total >= fewest,
  );
  const [latest] = readings;
  if (!latest || !isPast(latest)) return;
  const proof = firing.has(rule) ? latest : readings.find((reading) => isPast(reading) && sure(reading, limit));
  return proof && { rule, limit, usual, stated, ...proof };
}

function slowness({ minutes, firing }: PromptObservations, limit: number, now: number): Breach | undefined {
  const slow = minutes.slice(minutes.findLastIndex(({ latencyP95Ms }) => (latencyP95Ms ?? 0) <= limit) + 1);
  const [first, last] = [slow[0], slow.at(-1)];
  if (!first || !last || last.start < now - SLOW_MINUTES * MINUTE_MS) return;
  const total = slow.reduce((sum, { turns }) => sum + turns, 0);
  const lasted =
    last.start - first.start >= (SLOW_MINUTES - 1) * MINUTE_MS && now - first.start >= SLOW_MINUTES * MINUTE_MS;
  if (!firing.has('latency') && (!lasted || total < FEWEST_TURNS)) return;
  const value = Math.min(...slow.map(({ latencyP95Ms }) => latencyP95Ms ?? 0));
  return { rule: 'latency', value, limit, usual: null, total, minutes: Math.ceil((now - first.start) / MINUTE_MS) };
}

const checksOf = ({ prompt }: PromptObservations) => [
  ...ShareName.options.flatMap((rule) => shareChecks(rule, prompt)),
  ...OTHER_CHECKS,
];

/** At most one breach of each rule. */
export function breachesOf(watched: PromptObservations, tuning: RuleOverrides, now: number): Breach[] {
  const found = [
    ...checksOf(watched).map((check) => run(check, watched, settingOf(tuning, check.rule).threshold, now)),
    slowness(watched, settingOf(tuning, 'latency').threshold, now),
  ].filter((breach) => breach !== undefined);
  return found.filter((breach) => found.find(({ rule }) => rule === breach.rule) === breach);
}

export type Limit = { value: number; falling: boolean; stated: boolean };
export const limitOf = ({ value, limit, stated = false }: Breach): Limit => ({
  value: limit,
  falling: value < limit,
  stated,
});

/** Why a rule is no longer breached. It is held against the limit that it fired at, since today's may be another. */
export function endingOf(
  rule: RuleName,
  { value: limit, falling, stated }: Limit,
  watched: PromptObservations,
  now: number,
): Ending {
  const asBefore = { ...watched, firing: new Map([[rule, null]]) };
  const endingAt = (value?: number | null) =>
    typeof value === 'number' && (falling ? value >= limit : value <= limit) ? 'recovered' : 'quiet';
  const check = checksOf(watched).find((one) => one.rule === rule && !!one.stated === stated);
  if (!check) return slowness(asBefore, limit, now) ? 'limit_changed' : endingAt(watched.minutes.at(-1)?.latencyP95Ms);
  if (run({ ...check, falling, limit: () => limit }, asBefore, 0, now)) return 'limit_changed';
  const readings = watched.windows
    .filter(({ minutes }) => check.slow || minutes !== WINDOWS.at(-1))
    .map(({ figures }) => check.read(figures))
    .filter(({ total }) => total > 0);
  return endingAt((readings.find(({ total }) => total >= check.fewest) ?? readings[0])?.value);
}
