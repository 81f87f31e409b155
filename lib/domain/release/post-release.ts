import type { Figures } from '../metrics/tally';
import { ShareName } from '../prompt/sections/ratios';
import type { Ratio } from '../ratio/ratio';
import { logAboveLimit } from '../statistics/evidence';
import { HOUR_MS } from '../time';
import type { Wording } from '../wording';
import { type CanaryMeasureName, MEASURE_NAMES, percentText } from './measure-names';
import { METRICS, type MetricName, type Watch } from './watch';

export const POST_RELEASE_WATCH_MS = 24 * HOUR_MS;

/** Turns are correlated and this is no randomised comparison, so the threshold is far above the canary's. */
const ALERT_AT = 10_000;
const DEFAULT_MARGIN = 0.02;
const FEWEST_BEFORE = 20;

type Share = Pick<Ratio, 'count' | 'total'>;

function sharesOf({ turns, ratios, feedback }: Figures): Partial<Record<MetricName, Share>> {
  const beforeGuards = ShareName.options.map((name) => [
    name,
    { ...ratios[name], count: ratios[name].countBeforeGuards },
  ]);
  return {
    ...Object.fromEntries(beforeGuards),
    thumbsDown: { count: feedback.bad, total: turns },
    incomplete: { count: feedback.completionSignals - feedback.completed, total: feedback.completionSignals },
  };
}

const isAbove = ({ count, total }: Share, limit: number) => logAboveLimit(count, total, limit) >= Math.log(ALERT_AT);

/** `rule` is the alert that watches the same thing, if one does. */
type PostReleaseAlert = { explanation: Wording; rule?: ShareName | 'latency' };

function alertOn(name: CanaryMeasureName, now: string, usual: Wording): PostReleaseAlert {
  const explanation = {
    en: `${MEASURE_NAMES[name].en}: ${now} since this release went live, against ${usual.en}.`,
    zh: `${MEASURE_NAMES[name].zh}：全量之后为 ${now}，而${usual.zh}。`,
  };
  return { explanation, rule: name === 'slow' ? 'latency' : ShareName.safeParse(name).data };
}
const earlier = (text: string) => ({ en: `${text} before`, zh: `之前是 ${text}` });

/** What has gone wrong since a promotion, compared with the release before it. There is no live arm any more. */
export function postReleaseAlertOf(
  { metrics, ranges, slowMs }: Watch,
  now: Figures,
  before?: Figures,
): PostReleaseAlert | undefined {
  for (const name of ShareName.options) {
    const { count, total } = now.ratios[name];
    const { min = 0, max = 1 } = ranges[name] ?? {};
    const isOver = max < 1 && isAbove({ count, total }, max);
    if (!isOver && !(min && isAbove({ count: total - count, total }, 1 - min))) continue;
    const text = percentText(isOver ? max : min);
    return alertOn(name, percentText(count / total), {
      en: `the prompt's limit of ${text}`,
      zh: `提示词设定的界限是 ${text}`,
    });
  }
  if (!before || before.turns < FEWEST_BEFORE) return;
  const [current, usual] = [sharesOf(now), sharesOf(before)];
  for (const name of metrics) {
    const [share, past] = [current[name], usual[name]];
    if (!share || !past || past.total < FEWEST_BEFORE) continue;
    const rate = past.count / past.total;
    // The earlier rate is an estimate too.
    const doubt = (2 * Math.sqrt((past.count + 1) * (1 - rate))) / past.total;
    if (isAbove(share, rate + doubt + (METRICS[name].margin ?? DEFAULT_MARGIN)))
      return alertOn(name, percentText(share.count / share.total), earlier(percentText(rate)));
  }
  const p95 = now.latencyP95Ms ?? 0;
  if (now.turns >= 100 && p95 > Math.max(2 * slowMs, slowMs + 1000))
    return alertOn('slow', `${Math.round(p95)} ms (p95)`, earlier(`${Math.round(slowMs)} ms`));
}
