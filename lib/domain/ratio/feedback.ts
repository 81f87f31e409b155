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

const isName = (name: string) => /^[^\p{Cc}\p{Cs}]{1,64}$/u.test(name);
const NAME_RULE = worded({
  en: 'A name has 1 to 64 characters, on one line.',
  zh: '名称须为 1 到 64 个字符，且不能换行。',
});
export const SignalName = z.string().refine(isName, NAME_RULE);

const MOST_NAMED = 100;
const named = <Value extends z.ZodType>(value: Value) =>
  z
    .record(z.string(), value)
    .refine((values) => Object.keys(values).every(isName), NAME_RULE)
    .refine(
      (values) => Object.keys(values).length <= MOST_NAMED,
      worded({ en: `Send at most ${MOST_NAMED} names.`, zh: `最多发送 ${MOST_NAMED} 个名称。` }),
    )
    .nullable()
    .transform((values) => values ?? undefined);

/** What an app reports under names of its own. */
export const NamedSignals = z.object({
  events: named(z.boolean()).optional(),
  scores: named(z.number().min(0).max(1)).optional(),
});
export type NamedSignals = z.infer<typeof NamedSignals>;

type Reported = Omit<Signals, 'rating'> & { [Name in keyof NamedSignals]?: NamedSignals[Name] | null };

/** What one piece of feedback says of an own ratio. Every turn is in an event's total already. */
export function reportedRatioOf({ event, score }: { event?: string; score?: string }, feedback: Reported) {
  const { completed, escalated, clicked, events, scores } = feedback;
  const said = event ? { completed, escalated, clicked, ...events } : scores;
  const value = Object.entries(said ?? {}).find(([name]) => name === (event ?? score))?.[1];
  if (value == null) return;
  return { count: Number(value), total: event ? 0 : 1, countBeforeGuards: Number(value) };
}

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
