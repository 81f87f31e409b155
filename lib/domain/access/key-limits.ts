import { z } from 'zod';
import { Problem } from '../problem';
import { DAY_MS, MINUTE_MS } from '../time';

export const KeyLimits = z.strictObject({
  requestsPerMinute: z.int().positive().optional(),
  spendPerDay: z.number().positive().optional().describe('In the currency of the price table, for each day in UTC'),
});
export type KeyLimits = z.infer<typeof KeyLimits>;

/**
 * A token bucket that holds a minute's requests, kept as one number: the time at which it will be full again. Gives the
 * milliseconds that this request adds to that.
 */
export function takeRequest(fullAt: number, perMinute: number, now: number): number {
  const cost = MINUTE_MS / perMinute;
  const wait = Math.round(Math.max(0, fullAt - now) + cost - MINUTE_MS);
  if (wait <= 0) return cost;
  throw new Problem(429, 'rate_limit_exceeded', {
    cause: { en: `This key may make ${perMinute} requests a minute.`, zh: `此密钥每分钟最多可请求 ${perMinute} 次。` },
    fix: { en: 'Slow down, or use a key with a higher limit.', zh: '请降低请求频率，或改用限额更高的密钥。' },
    retryAfterSeconds: Math.ceil(wait / 1000),
  });
}

export function checkSpend(spent: number, perDay: number, now: number) {
  if (spent < perDay) return;
  throw new Problem(429, 'spend_limit_exceeded', {
    cause: {
      en: `This key has reached its spend limit of ${perDay} a day.`,
      zh: `此密钥已达到每日 ${perDay} 的费用上限。`,
    },
    fix: {
      en: 'Wait until midnight UTC, or use a key with a higher limit.',
      zh: '请等到 UTC 零点（北京时间 8 点），或改用限额更高的密钥。',
    },
    retryAfterSeconds: Math.ceil((DAY_MS - (now % DAY_MS)) / 1000),
  });
}
