import { DAY_MS } from '../time';

const BURST_MS = DAY_MS / 24;

/** `used` calls were made on the UTC day `day`, and the next is due at `dueAt`. */
export type Budget = { perDay: number; day: number; used: number; dueAt: number };

export const usedToday = ({ day, used }: Budget, now: number) => (day === Math.floor(now / DAY_MS) ? used : 0);

/** The budget after one more call, if it allows one. Calls are spread, so that a busy morning leaves some for the evening. */
export function spend(budget: Budget, now: number): Budget | undefined {
  const { perDay, dueAt } = budget;
  const used = usedToday(budget, now);
  if (used >= perDay || dueAt > now) return;
  return {
    perDay,
    day: Math.floor(now / DAY_MS),
    used: used + 1,
    dueAt: Math.max(dueAt, now - BURST_MS) + DAY_MS / perDay,
  };
}
