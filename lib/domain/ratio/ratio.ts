import { z } from 'zod';

/** Every ratio, with what it counts and over what. */
export const RatioName = z.enum([
  'emoji', // replies with emoji / replies
  'repeat', // replies that repeat an earlier one / replies
  'refusedAction', // actions refused / actions that the model asked for
  'redraws', // frames with output after the first / seconds of streaming, at least one window per frame sent
  'contextKeptOut', // messages kept out of the history / new messages
  'contractFailure', // replies that broke the output contract / replies that have one
  'error', // failed turns / turns
  'latency', // milliseconds / turns
]);
export type RatioName = z.infer<typeof RatioName>;

/** `count` is what the customer met. `countBeforeGuards` is what they would have met without guards. */
export const Ratio = z.object({ count: z.number(), total: z.number(), countBeforeGuards: z.number() });
export type Ratio = z.infer<typeof Ratio>;

/** What a ratio's counts are stored under: a built-in one's name, or a definition's number. */
export type MeasureKey = RatioName | `#${number}`;
export const keyOfNumber = (number: number): MeasureKey => `#${number}`;

/** One turn's share of each ratio that applies to it. A stored turn holds only the own ratios that it met. */
export type Measures = Partial<Record<MeasureKey, Ratio>>;

/** One turn's share of the own ratio with this number. */
export type OwnMeasure = { number: number; ratio: Ratio };

/** Whether a turn counted towards a ratio, before the guards or after them. */
export const isMet = (ratio?: Ratio) => !!ratio && (ratio.count > 0 || ratio.countBeforeGuards > 0);

export const ratioOfOneTurn = (after: boolean, before = after): Ratio => ({
  count: Number(after),
  total: 1,
  countBeforeGuards: Number(before),
});

/** What is wanted counts only if the model wrote it and the customer got it. */
export const isKept = (ratio?: Ratio) => !!ratio && ratio.count > 0 && ratio.countBeforeGuards > 0;
