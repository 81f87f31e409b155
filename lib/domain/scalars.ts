import { z } from 'zod';
import { worded } from './parse';
import { FIRST_MOMENT, LAST_MOMENT } from './time';

/** ISO 8601 text that names its time zone. */
export const Instant = z.iso.datetime({ offset: true, abort: true }).refine(
  (text) => Date.parse(text) >= FIRST_MOMENT && Date.parse(text) <= LAST_MOMENT,
  worded({
    en: 'Give a time between the years 0001 and 9999, in UTC.',
    zh: '时间须在公元 1 年到 9999 年之间（按 UTC 计）。',
  }),
);

/** A boolean, or a word for one, as a query string or a model gives it. */
export const Flag = z.union([z.boolean(), z.stringbool()]);
