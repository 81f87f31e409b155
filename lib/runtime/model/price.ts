import { type ChatMessage, textOf } from '@/lib/domain/conversation/message';
import type { TokenUsage } from '@/lib/domain/conversation/turn';
import type { Price } from '../ports/models';

/** What the providers that count writes to their prompt cache charge for one, against plain input. */
const CACHE_WRITE = 1.25;

export function costOf({ input, output, cached = 0, cacheWrites = 0 }: TokenUsage, price: Price): number {
  const fromCache = Math.min(cached, input);
  const fresh = input - fromCache + cacheWrites * (CACHE_WRITE - 1);
  return (fresh * price.input + fromCache * (price.cached ?? price.input) + output * price.output) / 1e6;
}

export function addUsage(one: TokenUsage, other: TokenUsage): TokenUsage {
  const total = { ...one };
  for (const [name, count] of Object.entries(other) as [keyof TokenUsage, number | undefined][])
    if (count !== undefined) total[name] = (total[name] ?? 0) + count;
  return total;
}

/** About four bytes of UTF-8 make a token, in Chinese as in English. */
export const tokensIn = (text: string) => Math.ceil(Buffer.byteLength(text) / 4);

/** For a provider that reports no usage, and for a stream that ends before its usage. */
export const estimateUsage = (messages: ChatMessage[], output: string): TokenUsage => ({
  input: messages.reduce((total, message) => total + tokensIn(textOf(message)), 0),
  output: tokensIn(output),
});
