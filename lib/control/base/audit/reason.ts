import type { Locale, Wording } from '@/lib/domain/wording';

/** Reins gives its own reasons in both languages. A person's stays as typed. */
export const reasonIn = (locale: Locale, { reason, after }: Record<string, unknown>) =>
  (after as { explanation?: Wording } | null)?.explanation?.[locale] ?? (typeof reason === 'string' ? reason : null);
