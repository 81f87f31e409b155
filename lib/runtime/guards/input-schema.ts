import { Problem } from '@/lib/domain/problem';
import type { Locale } from '@/lib/domain/wording';
import type { InputGuard } from './types';

/** Fills in the defaults, and refuses input that breaks the schema, naming each field. */
export const checkInputSchema: InputGuard = (input, { prompt: { input_schema: schema } }) => {
  if (!schema) return;
  const values = { ...schema.defaults, ...input.values };
  const faults = schema.check(values);
  if (!faults.length) return { changes: { values }, verdict: { guard: 'input_schema', outcome: 'pass' } };
  const list = (locale: Locale) => faults.map(({ message }) => message[locale]).join(locale === 'zh' ? '；' : '; ');
  return {
    verdict: { guard: 'input_schema', outcome: 'refuse', reason: 'invalid_input', detail: list('en') },
    problem: new Problem(400, 'invalid_input', {
      cause: { en: `In reins.input, ${list('en')}.`, zh: `reins.input 中，${list('zh')}。` },
      errors: faults.map(({ path, message }) => ({ path: path ? `reins.input.${path}` : 'reins.input', message })),
    }),
  };
};
