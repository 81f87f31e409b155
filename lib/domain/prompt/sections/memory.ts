import { z } from 'zod';
import { ModelName } from './model';

const Memory = z.strictObject({
  tokens: z.int().min(50).max(1_000_000).default(8000).describe('The budget for recent turns'),
  summary: z.boolean().default(true).describe('Older turns of a conversation are kept as a rolling summary'),
  summary_model: ModelName.optional().describe("By default, the prompt's own model"),
  archive: z
    .int()
    .min(0)
    .max(20)
    .default(0)
    .describe("How many of the closest exchanges from the user's other conversations the model is shown"),
});

export const DEFAULT_MEMORY = Memory.parse({});

export const memoryFields = {
  memory: Memory.optional().describe('How much of the past the model is shown'),
  on_repeat: z
    .enum(['count', 'retry'])
    .optional()
    .describe(
      'By default a reply that repeats the last one is asked for again, unless it has been streamed. "retry" holds streams back too, and "count" only counts.',
    ),
};
