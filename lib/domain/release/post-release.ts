import { type Figures, ratioIn } from '../metrics/tally';
import type { Ratio } from '../ratio/ratio';
import { logAboveLimit } from '../statistics/evidence';
import { momentsIn } from '../statistics/mean-difference';
import { HOUR_MS } from '../time';
import type { Wording } from '../wording';
import { MEASURE_NAMES, percentText } from './measure-names';
import type { Compared, Metric } from './metrics';
import type { SeenTurn } from './outcomes';
import { breachAt, ceilingsOf, limitsOf } from './ranges';
import { metricsOf, sharesOf, type Watch } from './watch';

export const POST_RELEASE_WATCH_MS = 24 * HOUR_MS;

/** Turns are correlated and this is no randomised comparison, so the threshold is far above the canary's. */
const LOG_ALERT_AT = Math.log(10_000);
const DEFAULT_MARGIN = 0.02;
const FEWEST_BEFORE = 20;

/** A time since the promotion. `settled` leaves out, for each event, the turns for which it may be still to come. */
export type LivePeriod = {
  figures: Figures;
  settled: Map<string, Figures | undefined>;
  latest: Pick<SeenTurn, 'latencyMs' | 'cost'>[];
};

/** How long to wait for each event. A late report looks like a fall, so where that is harm, as long as reports take. */
export const waitsOf = ({ definitions = [], ranges }: Watch, leastMs: number, delays?: Map<string, number>) =>
  definitions
    .filter(({ event }) => event)
    .map(({ id, worse }) => {
      const delay = worse === 'down' || ranges[id]?.min ? delays?.get(id) : 0;
      return { id, ms: Math.max(leastMs, delay ?? 0) };
    });

const figuresFor = ({ id, kind }: Pick<Compared, 'id' | 'kind'>, { figures, settled }: LivePeriod) =>
  kind === 'event' ? settled.get(id) : figures;

function shareOf(id: string, figures: Figures): Pick<Ratio, 'count' | 'total'> {
  const { turns, feedback } = figures;
  if (id === 'thumbsDown') return { count: feedback.bad, total: turns };
  if (id === 'incomplete')
    return { count: feedback.completionSignals - feedback.completed, total: feedback.completionSignals };
  const { countBeforeGuards: count, total } = ratioIn(figures, id);
  return { count, total };
}

/** `rule` is the alert that watches the same thing, if one does. */
type PostReleaseAlert = { explanation: Wording; rule?: string };

function alertOn(label: Wording, now: string, usual: Wording, rule?: string): PostReleaseAlert {
  const explanation = {
    en: `${label.en}: ${now} since this release went live, against ${usual.en}.`,
    zh: `${label.zh}：全量之后为 ${now}，而${usual.zh}。`,
  };
  return { explanation, rule };
}
const earlier = (text: string) => ({ en: `${text} before`, zh: `之前是 ${text}` });

function breachIn(watch: Watch, period: LivePeriod) {
  const ofRatios = sharesOf(watch).flatMap((ratio) => {
    const figures = figuresFor(ratio, period);
    if (!figures) return [];
    const { count: sum, total: count } = ratioIn(figures, ratio.id);
    return limitsOf(ratio, watch.ranges).map((limit) => ({ limit, moments: { count, sum, squares: sum } }));
  });
  const ofCeilings = ceilingsOf(watch.ranges).map((limit) => ({
    limit,
    moments: momentsIn(period.latest.flatMap((turn) => limit.of(turn) ?? [])),
  }));
  const found = [...ofRatios, ...ofCeilings].find(({ limit, moments }) => limit.logBeyond(moments) >= LOG_ALERT_AT);
  return found && breachAt(found.limit, found.moments.sum / found.moments.count);
}

function changeIn(metric: Metric, now: Figures, before: Figures): PostReleaseAlert | undefined {
  const { id, label, kind, worse, margin } = metric;
  const [share, past] = [shareOf(id, now), shareOf(id, before)];
  if (past.total < FEWEST_BEFORE) return;
  const rate = past.count / past.total;
  const harmful = (count: number, total: number) => (worse === 'down' ? total - count : count);
  const usual = harmful(rate, 1);
  // The earlier rate is an estimate too.
  const doubt = (2 * Math.sqrt((harmful(past.count, past.total) + 1) * (1 - usual))) / past.total;
  // Earlier turns have had longer for their sales to come in.
  const allowed = kind === 'event' && worse === 'down' ? rate / 2 : (margin ?? DEFAULT_MARGIN);
  const limit = usual + doubt + allowed;
  if (limit >= 1 || logAboveLimit(harmful(share.count, share.total), share.total, limit) < LOG_ALERT_AT) return;
  const rule = id in now.ratios ? id : undefined;
  return alertOn(label, percentText(share.count / share.total), earlier(percentText(rate)), rule);
}

/** What has gone wrong since a promotion, compared with the release before it. There is no live arm any more. */
export function postReleaseAlertOf(watch: Watch, period: LivePeriod, before?: Figures): PostReleaseAlert | undefined {
  const breach = breachIn(watch, period);
  if (breach) {
    const { id, label, seen, limit } = breach;
    return alertOn(label, seen, { en: `the prompt's limit of ${limit}`, zh: `提示词设定的界限是 ${limit}` }, id);
  }
  if (!before || before.turns < FEWEST_BEFORE) return;
  for (const metric of metricsOf(watch)) {
    const now = figuresFor(metric, period);
    const alert = now && changeIn(metric, now, before);
    if (alert) return alert;
  }
  const [{ turns, latencyP95Ms }, { slowMs }] = [period.figures, watch];
  const p95 = latencyP95Ms ?? 0;
  if (turns >= 100 && p95 > Math.max(2 * slowMs, slowMs + 1000))
    return alertOn(MEASURE_NAMES.slow, `${Math.round(p95)} ms (p95)`, earlier(`${Math.round(slowMs)} ms`), 'latency');
}
