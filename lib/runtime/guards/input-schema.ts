import { Problem } from '@/lib/domain/problem';
import type { Locale } from '@/lib/domain/wording';
import { note, type Run } from '../run';

/** Fills in the defaults, and refuses input that breaks the schema, naming each field. */
export function checkInputSchema(run: Run) {
  const schema = run.prompt.input_schema;
  if (!schema) return;
  run.scope.input = { ...schema.defaults, ...run.scope.input };
  const faults = schema.check(run.scope.input);
  if (!faults.length) return note(run, 'input_schema', 'pass');
  const list = (locale: Locale) => faults.map(({ message }) => message[locale]).join(locale === 'zh' ? '；' : '; ');
  note(run, 'input_schema', 'refuse', 'invalid_input', list('en'));
  throw new Problem(400, 'invalid_input', {
    cause: { en: `In reins.input, ${list('en')}.`, zh: `reins.input 中，${list('zh')}。` },
    errors: faults.map(({ path, message }) => ({ path: path ? `reins.input.${path}` : 'reins.input', message })),
  });
}
