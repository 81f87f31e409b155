import { z } from 'zod';
import { Problem } from '../problem';

export const KeyLimits = z.strictObject({
  requestsPerMinute: z.int().positive().optional(),
  spendPerDay: z.number().positive().optional().describe('In the currency of the price table, for each day in UTC'),
});
export type KeyLimits = z.infer<typeof KeyLimits>;

const MINUTE_MS = 60_000;
export const DAY_MS = 86_400_000;

/** A token bucket that holds a minute's requests. `used` drains at the key's rate. */
export type Allowance = { used: number; at: number };

export function takeRequest(allowance: Allowance, perMinute: number, now: number) {
  const drained = (Math.max(0, now - allowance.at) * perMinute) / MINUTE_MS;
  allowance.used = Math.max(0, Math.min(allowance.used, 2 * perMinute) - drained);
  allowance.at = now;
  const excess = allowance.used + 1 - perMinute;
  if (excess <= 0) return void allowance.used++;
  throw new Problem(429, 'rate_limit_exceeded', {
    cause: { en: `This key may make ${perMinute} requests a minute.`, zh: `此密钥每分钟最多可请求 ${perMinute} 次。` },
    fix: { en: 'Slow down, or use a key with a higher limit.', zh: '请降低请求频率，或改用限额更高的密钥。' },
    retryAfterSeconds: Math.ceil((excess * 60) / perMinute),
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
