import { type Figures, ratioIn } from '../metrics/tally';
import type { KnownRatio } from '../ratio-definitions/catalog';
import { MEASURE_NAMES, percentText } from '../release/measure-names';
import { WEEK_MS } from '../time';
import { SYMPTOMS, symptomsOf } from '../triage/evidence';
import { joinWordings, type Wording } from '../wording';
import { type PromptObservations, per, Z } from './observations';
import { nameOnOneLine, type Rule } from './rules';
import { secondsText } from './sentences';

/** The first Monday of 1970 at 01:00 UTC, which is 09:00 in China. */
const A_MONDAY = Date.UTC(1970, 0, 5, 1);
export const lastWeekEnd = (now: number) => now - ((now - A_MONDAY) % WEEK_MS);

/** A whole week goes by the date of its Monday, so that a link to it never comes to mean another. */
export const weekNamed = (start: number) => new Date(start).toISOString().slice(0, 10);
export const endOfWeekWith = (date: string) => lastWeekEnd(Date.parse(`${date}T12:00Z`)) + WEEK_MS;

const FEWEST = 20;
const PROMPTS_SHOWN = 3;
const REASONS_SHOWN = 3;

type Share = [count: number, total: number];
/** `lead` is where it is looked into: triage of that symptom, or the tab `feedback` or `health`. */
type Reason = { text: Wording; weight: number; lead?: DrillDown };
export type DrillDown = { ratio: string } | { tab: 'feedback' | 'health' };
/** `fine` is the share up to which it needs no work. Each is weighed by how many times past that it is. */
type Concern = { name: Wording; fine: number; falling?: boolean; lead: DrillDown; of(figures: Figures): Share };

const FINE: Record<string, number> = {
  error: 0.01,
  repeat: 0.03,
  contractFailure: 0.03,
  refusedAction: 0.2,
  contextKeptOut: 0.1,
};

const shareOf =
  (id: string, part: 'count' | 'countBeforeGuards') =>
  (figures: Figures): Share => {
    const ratio = ratioIn(figures, id);
    return [ratio[part], ratio.total];
  };

/** An own ratio has no level that suits every team. It is fine within the prompt's range, or else as it was before. */
function concernsOf({ id, name, kind, worse }: KnownRatio, { now, before, expected }: Week): Concern[] {
  const concern = { name: nameOnOneLine(name), lead: { ratio: id }, of: shareOf(id, 'countBeforeGuards') };
  if (kind === 'builtIn') return FINE[id] ? [{ ...concern, fine: FINE[id] }] : [];
  const { min, max, intended } = expected?.ratios?.[id] ?? {};
  const met = { ...concern, of: shareOf(id, 'count') };
  const stated = [
    ...(max === undefined ? [] : [{ ...met, fine: max }]),
    ...(min ? [{ ...met, fine: min, falling: true }] : []),
  ];
  if (stated.length || !before || worse === 'neither' || intended === worse) return stated;
  const [was, is] = [per(...concern.of(before)), per(...concern.of(now))];
  // An event that the app did not report last week has no past.
  if (was.total < FEWEST || (kind === 'event' && was.value === 0)) return [];
  const pooled = (was.value * was.total + is.value * is.total) / (was.total + is.total);
  const chance = Z * Math.sqrt(pooled * (1 - pooled) * (1 / was.total + 1 / is.total));
  const falling = worse === 'down';
  return [{ ...concern, falling, fine: was.value + (falling ? -1 : 1) * Math.max(chance, was.value / 5) }];
}

const OTHER_CONCERNS: Concern[] = [
  {
    name: { en: 'Emoji that the guard removed', zh: '被防护去掉的表情' },
    fine: 0.1,
    lead: { ratio: 'emoji' },
    of: ({ ratios: { emoji } }) => [emoji.countBeforeGuards - emoji.count, emoji.total],
  },
  {
    name: MEASURE_NAMES.thumbsDown,
    fine: 0.1,
    lead: { tab: 'feedback' },
    of: ({ feedback }) => [feedback.bad, feedback.rated],
  },
  {
    name: MEASURE_NAMES.incomplete,
    fine: 0.2,
    lead: { tab: 'health' },
    of: ({ feedback }) => [feedback.completionSignals - feedback.completed, feedback.completionSignals],
  },
  {
    name: MEASURE_NAMES.escalated,
    fine: 0.1,
    lead: { tab: 'health' },
    of: ({ feedback, turns }) => [feedback.escalated, turns],
  },
  {
    name: SYMPTOMS.unsupported.name,
    fine: 0.02,
    lead: { ratio: 'unsupported' },
    of: ({ unsupported }) => [unsupported.count, unsupported.total],
  },
];

/** The emoji that customers met, against what the prompt allows. The floor keeps a limit of 0 from weighing infinitely. */
function emojiMet(prompt: Week['expected']): Concern {
  const { max, intended } = prompt?.ratios?.emoji ?? {};
  const share = prompt?.style?.emoji_share;
  const unstated = intended === 'up' ? 1 : 0.2;
  return {
    name: SYMPTOMS.emoji.name,
    fine: Math.max(0.01, max ?? (share === undefined ? unstated : share + 0.1)),
    lead: { ratio: 'emoji' },
    of: ({ ratios: { emoji } }) => [emoji.count, emoji.total],
  };
}

type Week = {
  now: Figures;
  before?: Figures;
  ratios: KnownRatio[];
  /** The rule of each alert. */
  alerts: Pick<Rule, 'id' | 'name'>[];
  expected?: PromptObservations['prompt'];
};

/** So that a limit of 0, or a fall to 0, does not weigh infinitely. */
const LEAST_SHARE = 0.001;

function reasonsOf(week: Week, slowMs: number) {
  const { now, before, ratios, alerts, expected } = week;
  const concerns = [emojiMet(expected), ...ratios.flatMap((ratio) => concernsOf(ratio, week)), ...OTHER_CONCERNS];
  const reasons = concerns.flatMap(({ name, fine, falling, lead, of }): Reason[] => {
    const [count, total] = of(now);
    if (total < FEWEST || (falling ? fine * total : count) < 3) return [];
    const [countBefore, totalBefore] = before ? of(before) : [0, 0];
    const was = totalBefore >= FEWEST ? percentText(countBefore / totalBefore) : '';
    const share = percentText(count / total);
    const text = {
      en: `${name.en}: ${share} (${Math.round(count)} of ${total})${was && `, against ${was} the week before`}`,
      zh: `${name.zh}：${share}（${Math.round(count)} / ${total}）${was && `，前一周为 ${was}`}`,
    };
    const [over, under] = falling ? [fine, count / total] : [count / total, fine];
    return [{ text, lead, weight: over / Math.max(under, LEAST_SHARE) }];
  });
  if (now.turns >= FEWEST && now.latencyP95Ms) {
    const p95 = secondsText(now.latencyP95Ms);
    reasons.push({
      text: { en: `p95 latency: ${p95}`, zh: `p95 响应时间：${p95}` },
      weight: now.latencyP95Ms / (expected?.ratios?.latency?.max ?? slowMs),
      lead: { ratio: 'latency' },
    });
  }
  if (now.quality.total >= FEWEST) {
    const score = now.quality.sum / now.quality.total;
    const text = { en: `Quality score: ${score.toFixed(1)} of 5`, zh: `质量评分：${score.toFixed(1)} / 5` };
    reasons.push({ text, weight: (5 - score) ** 2, lead: { ratio: 'quality' } });
  }
  const { en, zh } = joinWordings([...new Map(alerts.map(({ id, name }) => [id, name])).values()], ', ', '、');
  const { length } = alerts;
  const symptom = symptomsOf(ratios).find(({ id }) => alerts.some((rule) => rule.id === id));
  reasons.push({
    text: { en: `Alerts: ${length} (${en})`, zh: `告警：${length} 次（${zh}）` },
    weight: 1 + length / 2,
    lead: symptom && { ratio: symptom.id },
  });
  return reasons.filter(({ weight }) => weight > 1).sort((one, other) => other.weight - one.weight);
}

/** The prompts that most need work, worst first. Traffic counts, but by its order of magnitude. */
export function rankByNeed<Line extends Week>(lines: Line[], slowMs: number) {
  return lines
    .map((line) => {
      const reasons = reasonsOf(line, slowMs);
      const need = reasons.reduce((sum, { weight }) => sum + Math.log2(weight), 0) * Math.log10(1 + line.now.turns);
      const lead = reasons.find((reason) => reason.lead)?.lead;
      return { ...line, need, lead, reasons: reasons.slice(0, REASONS_SHOWN).map(({ text }) => text) };
    })
    .filter(({ need }) => need > 0)
    .sort((one, other) => other.need - one.need)
    .slice(0, PROMPTS_SHOWN);
}
