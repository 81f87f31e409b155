import { z } from 'zod';
import { environmentFilter } from '@/lib/control/base/access/authorize';
import type { Context } from '@/lib/control/base/operation';
import { Arm } from '@/lib/domain/bundle/bundle';
import { Instant } from '@/lib/domain/scalars';
import { DAY_MS, LAST_MOMENT, MINUTE_MS } from '@/lib/domain/time';
import type { Selection } from './figures';

/** No turn is older than 1970, and periods are widened to whole steps, which must stay inside the calendar. */
const AsTime = Instant.transform((text) => Math.min(Math.max(Date.parse(text), 0), LAST_MOMENT - 366 * DAY_MS));
const LONGEST_MINUTES = 2 * 366 * 1440;
export const Minutes = z.coerce
  .number<number>()
  .int()
  .min(1)
  .max(LONGEST_MINUTES)
  .describe('How far back, without "from"');

/** The query that chooses turns, shared by the charts and by the list of turns behind them. */
export const SelectionInput = z.object({
  prompt: z.string().optional(),
  environment: z.string().optional(),
  bundle: z.string().optional(),
  arm: Arm.optional(),
  channel: z.string().optional(),
  scenario: z.string().optional(),
  model: z.string().optional(),
  from: AsTime.optional(),
  to: AsTime.optional().describe('By default, now'),
  minutes: Minutes.default(1440),
});

/** Also writes this replica's waiting turns, so that a caller sees the one that they just made. */
export async function readSelection(context: Context, input: z.output<typeof SelectionInput>): Promise<Selection> {
  const { minutes, to = Date.now() + 1, from = to - minutes * MINUTE_MS, ...filters } = input;
  const environment = await environmentFilter(context, input.environment);
  await context.ports.recorder.flush?.();
  return { ...filters, project: context.project, environment, from, to };
}
