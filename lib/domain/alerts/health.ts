import type { Figures } from '../metrics/tally';
import type { ShareName } from '../prompt/sections/ratios';
import { MEASURE_NAMES, percentText } from '../release/measure-names';
import { WEEK_MS } from '../time';
import { Symptom } from '../triage/evidence';
import { joinWordings, type Wording } from '../wording';
import { ALERT_RULES, type RuleName } from './rules';
import { secondsText } from './sentences';
import type { PromptObservations } from './watch';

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
/** Where a reason is looked into: triage of that symptom, or the customers' feedback. */
export type DrillDown = Symptom | 'feedback' | 'health';
type Reason = { text: Wording; weight: number; lead?: DrillDown };
/** `fine` is the share below which it needs no work. Each is weighed by how many times over that it is. */
type Concern = { name: Wording; fine: number; lead: DrillDown; of(figures: Figures): Share };

const ratio = (name: ShareName, fine: number): Concern => ({
  name: MEASURE_NAMES[name],
  fine,
  lead: name,
  of: ({ ratios }) => [ratios[name].countBeforeGuards, ratios[name].total],
});

const CONCERNS: Concern[] = [
  ratio('error', 0.01),
  ratio('repeat', 0.03),
  ratio('contractFailure', 0.03),
  ratio('refusedAction', 0.2),
  ratio('contextKeptOut', 0.1),
  {
    name: { en: 'Emoji that the guard removed', zh: '被防护去掉的表情' },
    fine: 0.1,
    lead: 'emoji',
    of: ({ ratios: { emoji } }) => [emoji.countBeforeGuards - emoji.count, emoji.total],
  },
  { name: MEASURE_NAMES.thumbsDown, fine: 0.1, lead: 'feedback', of: ({ feedback }) => [feedback.bad, feedback.rated] },
  {
    name: MEASURE_NAMES.incomplete,
    fine: 0.2,
    lead: 'health',
    of: ({ feedback }) => [feedback.completionSignals - feedback.completed, feedback.completionSignals],
  },
  {
    name: MEASURE_NAMES.escalated,
    fine: 0.1,
    lead: 'health',
    of: ({ feedback, turns }) => [feedback.escalated, turns],
  },
  {
    name: ALERT_RULES.unsupported.name,
    fine: 0.02,
    lead: 'unsupported',
    of: ({ unsupported }) => [unsupported.count, unsupported.total],
  },
];

/** The emoji that customers met, against what the prompt allows. The floor keeps a limit of 0 from weighing infinitely. */
function emojiMet(prompt: Week['expected']): Concern {
  const { max, intended } = prompt?.ratios?.emoji ?? {};
  const share = prompt?.style?.emoji_share;
  const unstated = intended === 'up' ? 1 : 0.2;
  return {
    name: MEASURE_NAMES.emoji,
    fine: Math.max(0.01, max ?? (share === undefined ? unstated : share + 0.1)),
    lead: 'emoji',
    of: ({ ratios: { emoji } }) => [emoji.count, emoji.total],
  };
}

type Week = { now: Figures; before?: Figures; alerts: RuleName[]; expected?: PromptObservations['prompt'] };

function reasonsOf({ now, before, alerts, expected }: Week, slowMs: number) {
  const reasons = [emojiMet(expected), ...CONCERNS].flatMap(({ name, fine, lead, of }): Reason[] => {
    const [count, total] = of(now);
    if (total < FEWEST || count < 3) return [];
    const [countBefore, totalBefore] = before ? of(before) : [0, 0];
    const was = totalBefore >= FEWEST ? percentText(countBefore / totalBefore) : '';
    const share = percentText(count / total);
    const text = {
      en: `${name.en}: ${share} (${count} of ${total})${was && `, against ${was} the week before`}`,
      zh: `${name.zh}：${share}（${count} / ${total}）${was && `，前一周为 ${was}`}`,
    };
    return [{ text, lead, weight: count / total / fine }];
  });
  if (now.turns >= FEWEST && now.latencyP95Ms) {
    const p95 = secondsText(now.latencyP95Ms);
    reasons.push({
      text: { en: `p95 latency: ${p95}`, zh: `p95 响应时间：${p95}` },
      weight: now.latencyP95Ms / slowMs,
      lead: 'latency',
    });
  }
  if (now.quality.total >= FEWEST) {
    const score = now.quality.sum / now.quality.total;
    const text = { en: `Quality score: ${score.toFixed(1)} of 5`, zh: `质量评分：${score.toFixed(1)} / 5` };
    reasons.push({ text, weight: (5 - score) ** 2, lead: 'quality' });
  }
  const { en, zh } = joinWordings(
    [...new Set(alerts)].map((rule) => ALERT_RULES[rule].name),
    ', ',
    '、',
  );
  const { length } = alerts;
  reasons.push({
    text: { en: `Alerts: ${length} (${en})`, zh: `告警：${length} 次（${zh}）` },
    weight: 1 + length / 2,
    lead: Symptom.options.find((symptom) => alerts.some((rule) => rule === symptom)),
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
