import { z } from 'zod';

export const KeyLimits = z.strictObject({
  requestsPerMinute: z.int().positive().optional(),
  spendPerDay: z.number().positive().optional(),
});
export type KeyLimits = z.infer<typeof KeyLimits>;
