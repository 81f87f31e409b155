import { z } from 'zod';
import { Duration } from '../fields';

/** A provider's id, "/", and the provider's name for the model. */
export const ModelName = z.string().regex(/^[^/\s]+\/\S+$/);

export const ModelSettings = z.strictObject({
  use: ModelName,
  fallback: z.array(ModelName).default([]),
  temperature: z.number().min(0).max(2).optional(),
  /** The longest wait for the first token, and between tokens. */
  timeout: Duration.default(30_000),
  retries: z.int().min(0).max(5).default(2),
  breaker: z.boolean().default(true),
});
export type ModelSettings = z.output<typeof ModelSettings>;

export const modelFields = { model: ModelSettings };
