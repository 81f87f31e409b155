import { DAY_MS } from '../time';

const BURST_MS = DAY_MS / 24;

/** For a project that defines a judged ratio, and has set no budget. */
export const DEFAULT_PER_DAY = 1000;

/** `used` calls were made on the UTC day `day`, and the next is due at `dueAt`. */
export type Budget = { perDay: number; day: number; used: number; dueAt: number };

/** The budget after one more call, if it allows one. */
export type Spend = (budget: Budget, now: number) => Budget | undefined;

export const usedToday = ({ day, used }: Budget, now: number) => (day === Math.floor(now / DAY_MS) ? used : 0);

const restOfDay = (now: number) => DAY_MS - (now % DAY_MS);

/** For a call that cannot wait its turn. It leaves this share of what the rest of the day would get at an even pace. */
export const spendAhead =
  (reserve: number): Spend =>
  (budget, now) => {
    const { perDay, dueAt } = budget;
    const used = usedToday(budget, now);
    if (perDay - used <= Math.floor((reserve * perDay * restOfDay(now)) / DAY_MS)) return;
    return { perDay, day: Math.floor(now / DAY_MS), used: used + 1, dueAt };
  };

/** Calls are spread, so that a busy morning leaves some for the evening. They slow down for what was spent ahead. */
export const spend: Spend = (budget, now) => {
  const { perDay, dueAt } = budget;
  const spent = dueAt <= now && spendAhead(0)(budget, now);
  if (!spent) return;
  const gap = Math.max(DAY_MS / perDay, (restOfDay(now) - BURST_MS) / (perDay - spent.used + 1));
  return { ...spent, dueAt: Math.max(dueAt, now - BURST_MS) + gap };
};

/** How many calls it allows at once, up to `most`. */
export function callsAllowed(budget: Budget, now: number, pay: Spend, most: number) {
  let calls = 0;
  for (let next = pay(budget, now); next && calls < most; next = pay(next, now)) calls++;
  return calls;
}
