import type { Ending } from '../notifications/alert-state';
import { MINUTE_MS } from '../time';
import { builtInWatches } from './built-in';
import { type Breach, FEWEST_TURNS, type Limit, type PromptObservations, type Watch } from './observations';
import { ownWatches } from './own-ratios';
import { type Rule, type RuleOverrides, rulesOf, settingOf } from './rules';

export const SLOW_MINUTES = 5;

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

/** A prompt's own ceiling takes the place of the project's threshold. */
const SLOWNESS: Watch = {
  rule: 'latency',
  breach: (watched, threshold, now, fixed) =>
    fixed === undefined && watched.prompt?.ratios?.latency ? undefined : slowness(watched, fixed ?? threshold, now),
  latest: ({ minutes }) => minutes.at(-1)?.latencyP95Ms,
};

const watchesOf = (watched: PromptObservations): Watch[] => [
  ...builtInWatches(watched),
  SLOWNESS,
  ...watched.ratios.flatMap((ratio) => (ratio.kind === 'builtIn' ? [] : ownWatches(ratio, watched.prompt))),
];

/** At most one breach of each rule. */
export function breachesOf(watched: PromptObservations, tuning: RuleOverrides, now: number) {
  const rules = new Map(rulesOf(watched.ratios).map((rule) => [rule.id, rule]));
  const found = new Map<string, { rule: Rule; breach: Breach }>();
  for (const watch of watchesOf(watched)) {
    const rule = rules.get(watch.rule);
    if (!rule || found.has(rule.id)) continue;
    const breach = watch.breach(watched, settingOf(tuning, rule).threshold, now);
    if (breach) found.set(rule.id, { rule, breach });
  }
  return [...found.values()];
}

export const limitOf = ({ own }: Rule, { value, limit, stated = false }: Breach): Limit => ({
  value: limit,
  falling: value < limit,
  stated,
  own,
});

/** Why a rule is no longer breached. It is held against the limit that it fired at, since today's may be another. */
export function endingOf(
  rule: string,
  { value: limit, falling, stated }: Limit,
  watched: PromptObservations,
  now: number,
): Ending {
  const watch = watchesOf(watched).find(
    (one) => one.rule === rule && !!one.stated === stated && !!one.falling === falling,
  );
  if (watch?.breach({ ...watched, firing: new Map([[rule, null]]) }, 0, now, limit)) return 'limit_changed';
  const value = watch?.latest(watched, now);
  return typeof value === 'number' && (falling ? value >= limit : value <= limit) ? 'recovered' : 'quiet';
}
