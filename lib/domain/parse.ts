import { z } from 'zod';
import { countValues } from './json';
import { type Fault, Problem } from './problem';
import type { Wording } from './wording';

const chinese = z.locales.zhCN().localeError;

/** Stops at the first value of the wrong type, as zod's own `validate` does. */
const HASTY = { abortEarly: true } as z.core.ParseContext<z.core.$ZodIssue>;
/** In more values than this, looking for every fault could take seconds and gigabytes. */
const MOST_SEARCHED = 10_000;

/** For `refine` and `addIssue`: a message in both languages. */
export const worded = (wording: Wording) => ({ message: wording.en, params: { wording } });

/** Why `value` fails `schema`, in both languages, each with zod's issue. */
function explain(schema: z.ZodType, value: unknown, how = {}): { issue: z.core.$ZodIssue; message: Wording }[] {
  const inChinese = schema.safeParse(value, { ...how, error: chinese }).error?.issues ?? [];
  return (schema.safeParse(value, how).error?.issues ?? []).map((issue, index) => ({
    issue,
    message: (issue.code === 'custom' && issue.params?.wording) || {
      en: issue.message,
      zh: inChinese[index]?.message ?? issue.message,
    },
  }));
}

/** Parses what a caller sent, or throws a Problem that names each faulty field. */
export function parseRequest<Schema extends z.ZodType>(schema: Schema, value: unknown, status = 422): z.output<Schema> {
  const result = schema.safeParse(value, HASTY);
  if (result.success) return result.data;
  const errors: Fault[] = explain(schema, value, countValues(value) > MOST_SEARCHED ? HASTY : {})
    .slice(0, 20)
    .map(({ issue, message }) => ({ path: issue.path.join('.'), message }));
  const list = (locale: keyof Wording) =>
    errors.map(({ path, message }) => (path ? `${path}: ` : '') + message[locale]).join('; ');
  throw new Problem(status, 'invalid_request', { cause: { en: list('en'), zh: list('zh') }, errors });
}
