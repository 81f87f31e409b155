import { useMemo } from 'react';
import type { Wording } from '@/lib/domain/wording';
import { COMMON_MESSAGES } from './common';
import { useLocale } from './locale';

type Messages = Record<string, Wording | ((...values: never[]) => Wording)>;
type Translated<M> = {
  [Key in keyof M]: M[Key] extends (...values: infer Values) => Wording ? (...values: Values) => string : string;
};

export const defineMessages = <M extends Messages>(messages: M) => messages;

/** The common words and these messages, which take precedence, in the reader's language. */
export function useMessages<M extends Messages = Record<never, never>>(
  messages?: M,
): Translated<Omit<typeof COMMON_MESSAGES, keyof M> & M> {
  const locale = useLocale();
  return useMemo(() => {
    const translated = Object.entries<Messages[string]>({ ...COMMON_MESSAGES, ...messages }).map(([key, message]) => [
      key,
      typeof message === 'function' ? (...values: never[]) => message(...values)[locale] : message[locale],
    ]);
    return Object.fromEntries(translated);
  }, [messages, locale]);
}

/** An English count with its noun, such as "1 row" or "10,003 rows". */
export const plural = (count: number, one: string, many = `${one}s`) =>
  `${count.toLocaleString('en')} ${count === 1 ? one : many}`;
