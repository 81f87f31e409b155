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

/** One turn's share of each ratio that applies to it. */
export type Measures = Partial<Record<RatioName, Ratio>>;

export const ratioOfOneTurn = (after: boolean, before = after): Ratio => ({
  count: Number(after),
  total: 1,
  countBeforeGuards: Number(before),
});
