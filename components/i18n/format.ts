import { DAY_MS, HOUR_MS } from '@/lib/domain/time';
import type { Locale } from '@/lib/domain/wording';
import { useLocale } from './locale';

export type When = string | number | Date;

const UNITS = [
  ['day', DAY_MS],
  ['hour', HOUR_MS],
  ['minute', 60_000],
  ['second', 1000],
] as const;
const unitOf = (ms: number) => UNITS.find(([, size]) => Math.abs(ms) >= size) ?? UNITS[3];

function createFormats(locale: Locale) {
  const numbers = (options: Intl.NumberFormatOptions) => new Intl.NumberFormat(locale, options).format;
  function moments(options: Intl.DateTimeFormatOptions) {
    const { format } = new Intl.DateTimeFormat(locale, { hourCycle: 'h23', ...options });
    return (when: When) => format(new Date(when));
  }
  const date = moments({ dateStyle: 'medium' });
  const time = moments({ timeStyle: 'short' });
  const relative = new Intl.RelativeTimeFormat(locale, { style: 'short' });
  return {
    number: numbers({ maximumFractionDigits: 2 }),
    compact: numbers({ notation: 'compact', maximumFractionDigits: 1 }),
    /** A reply costs a tiny amount, which keeps its digits too. */
    cost: numbers({ maximumFractionDigits: 2, maximumSignificantDigits: 2, roundingPriority: 'morePrecision' }),
    /** Of a fraction. A tiny share keeps its digits, so it never reads as none. */
    percent: numbers({
      style: 'percent',
      maximumFractionDigits: 1,
      maximumSignificantDigits: 1,
      roundingPriority: 'morePrecision',
    }),
    date,
    time,
    /** Without the seconds of `dateTime`. */
    dateMinute: (when: When) => `${date(when)} ${time(when)}`,
    dateTime: moments({ dateStyle: 'medium', timeStyle: 'medium' }),
    duration(ms: number) {
      if (Math.abs(ms) < 1000) return `${Number(ms.toFixed(ms < 10 ? 1 : 0))} ms`;
      const [unit, size] = unitOf(ms);
      return numbers({ style: 'unit', unit, maximumFractionDigits: 1 })(ms / size);
    },
    relative(when: When, now = Date.now()) {
      const ms = new Date(when).getTime() - now;
      if (ms > -60_000 && ms < 5000) return { en: 'just now', zh: '刚刚' }[locale];
      const [unit, size] = unitOf(ms);
      return Math.abs(ms) > 30 * DAY_MS ? date(when) : relative.format(Math.round(ms / size), unit);
    },
    list: (items: readonly string[], type: Intl.ListFormatType = 'conjunction') =>
      new Intl.ListFormat(locale, { type }).format(items),
  };
}

export const LOCALE_FORMATS = { en: createFormats('en'), zh: createFormats('zh') };
export const useFormat = () => LOCALE_FORMATS[useLocale()];
