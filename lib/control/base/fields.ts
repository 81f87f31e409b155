import { z } from 'zod';

export const ById = z.object({ id: z.string() });

/** A cursor in a list that is ordered by number. */
export const Position = z.coerce.number<string>().pipe(z.int32()).optional();

export const Reason = z.string().trim().min(1).max(2000);
/** An empty one is none. */
export const OptionalReason = z
  .string()
  .trim()
  .max(2000)
  .nullish()
  .transform((reason) => reason || undefined);
