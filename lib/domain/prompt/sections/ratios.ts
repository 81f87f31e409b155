import { z } from 'zod';
import { worded } from '../../parse';
import { RatioName } from '../../ratio/ratio';

/** The shares whose rise is harm. Each has an alert, and a prompt may state its range. */
export const ShareName = RatioName.extract([
  'emoji',
  'repeat',
  'refusedAction',
  'contextKeptOut',
  'contractFailure',
  'error',
]);
export type ShareName = z.infer<typeof ShareName>;

const Share = z.number().min(0).max(1).optional();

const Expectation = z
  .strictObject({
    min: Share.describe('The lowest share that is acceptable, from 0 to 1'),
    max: Share.describe('The highest share that is acceptable, from 0 to 1'),
    intended: z.enum(['up', 'down']).optional().describe('"up" tells the canary that a rise is no harm'),
  })
  .refine(({ min = 0, max = 1 }) => min <= max, worded({ en: 'min must not be above max', zh: 'min 不能大于 max' }));
export type Expectation = z.infer<typeof Expectation>;

export const ratiosFields = {
  ratios: z
    .partialRecord(ShareName, Expectation)
    .optional()
    .describe('The range that you accept for each ratio, and which change is intended'),
};
