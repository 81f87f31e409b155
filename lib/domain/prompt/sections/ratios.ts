import { z } from 'zod';
import { worded } from '../../parse';
import { RATIOS } from '../../ratio/descriptions';
import { Duration } from '../languages/duration';

/** What a prompt accepts of one ratio. For `latency`, `max` is the p95 in milliseconds; for `cost`, that of a turn. */
export type Expectation = { min?: number; max?: number; intended?: 'up' | 'down' };

/** By the ratio's id. One that the project no longer defines is ignored. */
export type Ranges = Record<string, Expectation>;

const Share = z.number().min(0).max(1).optional();

const ShareRange = z
  .strictObject({
    min: Share.describe('The lowest share that is acceptable, from 0 to 1'),
    max: Share.describe('The highest share that is acceptable, from 0 to 1'),
    intended: z.enum(['up', 'down']).optional().describe('Tells the canary that a change in this direction is no harm'),
  })
  .refine(({ min = 0, max = 1 }) => min <= max, worded({ en: 'min must not be above max', zh: 'min 不能大于 max' }));

const ceilings = {
  latency: z
    .strictObject({
      max_p95: Duration.refine(
        (ms) => ms > 0,
        worded({ en: 'The time must be above 0.', zh: '时间必须大于 0。' }),
      ).describe('95% of replies must be whole within this time, such as 3s'),
    })
    .transform(({ max_p95 }): Expectation => ({ max: max_p95 }))
    .optional(),
  cost: z
    .strictObject({
      max_per_1000: z.number().positive().describe("The most that 1,000 turns may cost, in your prices' currency"),
    })
    .transform(({ max_per_1000 }): Expectation => ({ max: max_per_1000 / 1000 }))
    .optional(),
};

const shares = Object.entries(RATIOS).filter(([, { unit }]) => unit === 'share');
const builtIn = { ...Object.fromEntries(shares.map(([id]) => [id, ShareRange.optional()])), ...ceilings };

/** What every prompt may name under `ratios`, beside its project's own. */
export const BUILT_IN_RANGE_IDS = Object.keys(builtIn);

export const ratiosFields = {
  ratios: (z.object(builtIn).catchall(ShareRange) as z.ZodType<Ranges>)
    .optional()
    .describe('The range that you accept for each ratio, built-in or your own, and which change is intended'),
};
