import { z } from 'zod';
import type { Figures } from '../metrics/tally';
import { RATIOS } from '../ratio/descriptions';
import type { RatioName } from '../ratio/ratio';
import { MEASURES } from '../sandbox/measure-names';
import { meanDifference } from '../statistics/mean-difference';

type About = (typeof MEASURES)['passed'] & { read(figures: Figures): [sum: number, count: number] };

const ratio = (name: RatioName, unit: About['unit'] = 'share'): About => ({
  name: RATIOS[name].name,
  unit,
  read: ({ ratios }) => [ratios[name].count, ratios[name].total],
});

const ABOUT = {
  completed: {
    name: { en: 'Tasks completed', zh: '任务完成率' },
    unit: 'share',
    higherIsBetter: true,
    read: ({ feedback }) => [feedback.completed, feedback.completionSignals],
  },
  bad: {
    name: { en: 'Bad ratings', zh: '差评率' },
    unit: 'share',
    read: ({ feedback }) => [feedback.bad, feedback.rated],
  },
  escalated: {
    name: { en: 'Handed to a person', zh: '转人工' },
    unit: 'share',
    read: ({ feedback, turns }) => [feedback.escalated, turns],
  },
  error: ratio('error'),
  emoji: ratio('emoji'),
  repeat: ratio('repeat'),
  refusedAction: ratio('refusedAction'),
  contractFailure: ratio('contractFailure'),
  latency: ratio('latency', 'milliseconds'),
  inputTokens: { ...MEASURES.inputTokens, read: ({ tokens, turns }) => [tokens.input, turns] },
  outputTokens: { ...MEASURES.outputTokens, read: ({ tokens, turns }) => [tokens.output, turns] },
  cost: { ...MEASURES.cost, read: ({ cost }) => [cost.amount, cost.pricedTurns] },
} satisfies Record<string, About>;

type Name = keyof typeof ABOUT;
export const LIVE_MEASURES: Record<Name, About> = ABOUT;

export const LiveMeasure = z.object({
  name: z.enum(Object.keys(ABOUT) as Name[]),
  from: z.number().nullable(),
  to: z.number().nullable(),
  verdict: z.enum(['better', 'worse', 'unclear']),
});
export type LiveMeasure = z.infer<typeof LiveMeasure>;

/** Rollups keep no spread of times, tokens or costs, so those count once they move by a tenth over this many turns. */
const FEWEST = 30;
const LEAST_CHANGE = 0.1;

type Reading = { count: number; sum: number; squares: number };

function isClear(unit: About['unit'], from: Reading, to: Reading) {
  if (unit === 'share') return (meanDifference([[to, from]])?.p ?? 1) < 0.05;
  const [before, after] = [from.sum / from.count, to.sum / to.count];
  return Math.min(from.count, to.count) >= FEWEST && Math.abs(after - before) > LEAST_CHANGE * before;
}

/** What customers met under each of two bundles. */
export function compareLive(before?: Figures, after?: Figures): LiveMeasure[] {
  return LiveMeasure.shape.name.options.map((name) => {
    const { read, unit, higherIsBetter = false } = LIVE_MEASURES[name];
    const readingOf = (figures?: Figures): Reading => {
      const [sum, count] = figures ? read(figures) : [0, 0];
      return { sum, count, squares: sum };
    };
    const mean = ({ sum, count }: Reading) => (count ? sum / count : null);
    const [one, other] = [readingOf(before), readingOf(after)];
    const [from, to] = [mean(one), mean(other)];
    if (from === null || to === null || !isClear(unit, one, other)) return { name, from, to, verdict: 'unclear' };
    return { name, from, to, verdict: to > from === higherIsBetter ? 'better' : 'worse' };
  });
}
