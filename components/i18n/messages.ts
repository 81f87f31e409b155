import { useMemo } from 'react';
import type { Wording } from '@/lib/domain/wording';
import { useLocale } from './locale';

type Messages = Record<string, Wording | ((...values: never[]) => Wording)>;
type Translated<M> = {
  [Key in keyof M]: M[Key] extends (...values: infer Values) => Wording ? (...values: Values) => string : string;
};

export const defineMessages = <M extends Messages>(messages: M) => messages;

/** The messages in the reader's language. */
export function useMessages<M extends Messages>(messages: M): Translated<M> {
  const locale = useLocale();
  return useMemo(() => {
    const translated = Object.entries(messages).map(([key, message]) => [
      key,
      typeof message === 'function' ? (...values: never[]) => message(...values)[locale] : message[locale],
    ]);
    return Object.fromEntries(translated);
  }, [messages, locale]);
}

/** An English count with its noun, such as "1 row" or "10,003 rows". */
export const plural = (count: number, one: string, many = `${one}s`) =>
  `${count.toLocaleString('en')} ${count === 1 ? one : many}`;
