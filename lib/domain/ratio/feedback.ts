import { z } from 'zod';
import { worded } from '../parse';

/** 0 and -1 are refused: an app that sends them means something else by 1. */
const Rating = z
  .unknown()
  .transform((given) => (given === 'up' ? 5 : given === 'down' ? 1 : given))
  .refine(
    (stars): stars is number => [1, 2, 3, 4, 5].includes(stars as number),
    worded({ en: 'Send 1 to 5 stars, "up" or "down".', zh: '请发送 1 到 5 星、"up" 或 "down"。' }),
  );

export const Signals = z.object({
  rating: Rating.nullish(),
  completed: z.boolean().nullish(),
  escalated: z.boolean().nullish(),
  clicked: z.boolean().nullish(),
});
export type Signals = z.infer<typeof Signals>;

export const WORST_RATINGS_UP_TO = 2;

/** What turns can be searched for by. */
export const FeedbackKind = z.enum(['bad', 'rated', 'incomplete', 'escalated']);
export type FeedbackKind = z.infer<typeof FeedbackKind>;

/** The latest word on each signal. */
export const latestSignals = (oldestFirst: Signals[]): Signals => ({
  rating: oldestFirst.findLast(({ rating }) => rating != null)?.rating,
  completed: oldestFirst.findLast(({ completed }) => completed != null)?.completed,
  escalated: oldestFirst.findLast(({ escalated }) => escalated != null)?.escalated,
  clicked: oldestFirst.findLast(({ clicked }) => clicked != null)?.clicked,
});
