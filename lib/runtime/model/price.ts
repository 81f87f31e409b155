import { type Message, textOf } from '@/lib/domain/conversation/message';
import type { Usage } from '@/lib/domain/conversation/turn';

/** For a million tokens. */
export type Price = { input: number; output: number; cached?: number };

export function costOf({ input, output, cached = 0 }: Usage, price: Price): number {
  const fromCache = Math.min(cached, input);
  return ((input - fromCache) * price.input + fromCache * (price.cached ?? price.input) + output * price.output) / 1e6;
}

/** About four bytes of UTF-8 make a token, in Chinese as in English. */
export const tokensIn = (text: string) => Math.ceil(Buffer.byteLength(text) / 4);

/** For a provider that reports no usage, and for a stream that ends before its usage. */
export const estimateUsage = (messages: Message[], output: string): Usage => ({
  input: messages.reduce((total, message) => total + tokensIn(textOf(message)), 0),
  output: tokensIn(output),
});
