import { z } from 'zod';
import { type Figures, ratioIn } from '../metrics/tally';
import type { KnownRatio } from '../ratio-definitions/catalog';
import { MEASURES } from '../sandbox/measure-names';
import { meanDifference } from '../statistics/mean-difference';

type About = (typeof MEASURES)['passed'] & {
  isNeutral?: boolean;
  read(figures: Figures): [sum: number, count: number];
};

const aboutRatio = ({ id, name, unit, worse }: KnownRatio): About => ({
  name,
  unit: unit === 'milliseconds' ? unit : 'share',
  ...(worse === 'down' && { higherIsBetter: true }),
  isNeutral: worse === 'neither',
  read: (figures) => [ratioIn(figures, id).count, ratioIn(figures, id).total],
});

const FEEDBACK: Record<string, About> = {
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
};

const USAGE: Record<string, About> = {
  inputTokens: { ...MEASURES.inputTokens, read: ({ tokens, turns }) => [tokens.input, turns] },
  outputTokens: { ...MEASURES.outputTokens, read: ({ tokens, turns }) => [tokens.output, turns] },
  cost: { ...MEASURES.cost, read: ({ cost }) => [cost.amount, cost.pricedTurns] },
};

/** The caller and the provider decide these, whatever a bundle holds. */
const NOT_COMPARED = ['redraws', 'contextKeptOut'];

const measuresOf = (ratios: KnownRatio[]): [string, About][] => [
  ...Object.entries(FEEDBACK),
  ...ratios
    .filter(({ id }) => !NOT_COMPARED.includes(id))
    .map((ratio): [string, About] => [ratio.id, aboutRatio(ratio)]),
  ...Object.entries(USAGE),
];

export const LiveMeasure = z.object({
  name: z.string().describe("A figure's name, or an own ratio's id"),
  label: z.object({ en: z.string(), zh: z.string() }),
  unit: z.enum(['share', 'number', 'milliseconds', 'money']),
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
export function compareLive(ratios: KnownRatio[], before?: Figures, after?: Figures): LiveMeasure[] {
  return measuresOf(ratios).map(([name, { name: label, read, unit, higherIsBetter = false, isNeutral }]) => {
    const readingOf = (figures?: Figures): Reading => {
      const [sum, count] = figures ? read(figures) : [0, 0];
      return { sum, count, squares: sum };
    };
    const mean = ({ sum, count }: Reading) => (count ? sum / count : null);
    const [one, other] = [readingOf(before), readingOf(after)];
    const [from, to] = [mean(one), mean(other)];
    const measure = { name, label, unit, from, to };
    if (from === null || to === null || isNeutral || !isClear(unit, one, other))
      return { ...measure, verdict: 'unclear' };
    return { ...measure, verdict: to > from === higherIsBetter ? 'better' : 'worse' };
  });
}
