import { z } from 'zod';
import { WordList } from '../../detectors';
import { BUILT_IN_PATTERNS } from '../../detectors/patterns';
import { worded } from '../../parse';
import type { Wording } from '../../wording';
import { Condition, JsonSchema, Template } from '../languages';
import { compilePattern } from '../languages/pattern';
import { compiling } from '../languages/source-error';
import { ModelName } from './model';
import { Words } from './words';

const Sentence = z.string().min(1).max(2000);
const weight = z.number().positive().optional().describe('What it counts for towards min_score. By default 1.');

/** An item may be written as just its main field. */
const shortFor = <Shape extends z.ZodRawShape>(field: keyof Shape, shape: Shape) =>
  z.preprocess((value) => (typeof value === 'string' ? { [field]: value } : value), z.strictObject(shape));

function compileFinder(source: string): { name: Wording; find(text: string): string | undefined } {
  if (Object.hasOwn(BUILT_IN_PATTERNS, source)) return BUILT_IN_PATTERNS[source as keyof typeof BUILT_IN_PATTERNS];
  const name = { en: `text that matches ${source}`, zh: `符合 ${source} 的内容` };
  return { name, find: compilePattern(source).find };
}
const Finder = z
  .string()
  .min(1)
  .transform(compiling(compileFinder))
  .describe('phone, date, money, email, url, or a regular expression (RE2)');

const RequiredPattern = shortFor('pattern', {
  pattern: Finder,
  name: Sentence.optional().describe('What to call it when it is missing'),
  weight,
});

const Rule = shortFor('condition', {
  condition: Condition.describe('CEL, over output (the parsed JSON, else the text), reply, question, input and facts'),
  message: Sentence.optional().describe('What is wrong when it does not hold'),
  weight,
});

const Judge = z.strictObject({
  model: ModelName.optional().describe("By default, the prompt's own model"),
  required_elements: z
    .array(shortFor('element', { element: Sentence.describe('Such as "an apology"'), weight }))
    .max(20)
    .default([])
    .describe('What a reply must contain, in meaning'),
  on_topic: z
    .union([z.boolean(), Sentence])
    .default(false)
    .describe("The topic that replies must keep to, or true for the customer's question"),
  faithful: z
    .boolean()
    .default(false)
    .describe('Replies state nothing that their knowledge, tool results and instructions do not support'),
});

const Fallback = shortFor('reply', {
  last_good: z.boolean().default(false).describe('First try the last good answer to the same request'),
  template: Template.optional().describe('Liquid, over fields, input and facts. Used when every field was found.'),
  extract: z
    .record(z.string(), Finder)
    .default({})
    .describe("The template's fields, each looked for in the failed reply and then in the question"),
  reply: z.string().min(1).max(8000).optional().describe('A preset reply'),
});

const Remedy = z.enum(['retry', 'fallback', 'alert', 'block', 'review']);

const Written = z.strictObject({
  format: z.enum(['json', 'text', 'markdown']).optional().describe('"text" is plain text, without Markdown'),
  language: z.enum(['zh', 'en', 'ja', 'ko']).optional().describe('The language of replies, told by its script'),
  schema: JsonSchema.optional().describe('The JSON Schema of a reply'),
  required_patterns: z.array(RequiredPattern).max(50).default([]).describe('What a reply must contain'),
  banned_phrases: Words.default([]).describe('What a reply must not contain'),
  min_length: z.int().min(1).optional().describe('In characters'),
  max_length: z.int().min(1).optional().describe('In characters'),
  truncate_on_overflow: z.boolean().default(false).describe('Cut a long reply at a sentence instead of failing it'),
  rules: z.array(Rule).max(50).default([]).describe('Conditions across fields'),
  judge: Judge.optional().describe('What a model checks'),
  min_score: z
    .number()
    .min(0)
    .max(1)
    .optional()
    .describe('The share, by weight, of patterns, rules and elements that a reply must meet. By default, all.'),
  on_failure: z
    .union([Remedy.transform((remedy) => [remedy]), z.array(Remedy).min(1)])
    .optional()
    .describe('One remedy or several, such as [retry, fallback]. By default it retries, then falls back or blocks.'),
  retries: z.int().min(1).max(2).default(2).describe('How often "retry" asks again, with the reason'),
  fallback: Fallback.optional().describe('What the customer gets instead of a failed reply'),
});
type Written = z.output<typeof Written>;

const isFinal = (remedy: z.infer<typeof Remedy>) => remedy !== 'retry' && remedy !== 'alert';

function refuseContradictions(contract: Written, context: z.RefinementCtx) {
  const { schema, format, min_length = 0, max_length, truncate_on_overflow, fallback, on_failure = [] } = contract;
  const weighed = [...contract.required_patterns, ...contract.rules, ...(contract.judge?.required_elements ?? [])];
  const refuse = (field: keyof Written, en: string, zh: string) =>
    context.addIssue({ code: 'custom', path: [field], ...worded({ en, zh }) });
  if (schema && format && format !== 'json')
    refuse('format', 'With a schema, the format is json.', '设置了 schema 时，format 只能是 json。');
  if (truncate_on_overflow && !max_length)
    refuse('truncate_on_overflow', 'Set max_length too.', '请同时设置 max_length。');
  if (truncate_on_overflow && (schema || format === 'json'))
    refuse('truncate_on_overflow', 'JSON cannot be cut short.', 'JSON 不能截断。');
  if (min_length > (max_length ?? Infinity)) refuse('min_length', 'It is above max_length.', '不能大于 max_length。');
  if (contract.min_score === undefined && weighed.some((item) => item.weight))
    refuse('min_score', 'Weights need a min_score, such as 0.7.', '设置了权重时需要 min_score，例如 0.7。');
  if (on_failure.filter(isFinal).length > 1)
    refuse('on_failure', 'Choose one of fallback, block and review.', 'fallback、block 和 review 只能选一个。');
  if ((fallback || on_failure.includes('fallback')) && !fallback?.reply && !fallback?.template && !fallback?.last_good)
    refuse(
      'fallback',
      'A fallback needs a reply, a template or last_good.',
      'fallback 需要设置 reply、template 或 last_good。',
    );
}

function compileContract(written: Written, context: z.RefinementCtx) {
  refuseContradictions(written, context);
  const { on_failure = ['retry'], banned_phrases, judge, ...rest } = written;
  const alerts = on_failure.includes('alert');
  const otherwise = alerts ? 'send' : written.fallback ? 'fallback' : 'block';
  return {
    ...rest,
    format: written.schema ? 'json' : written.format,
    banned: banned_phrases.length ? new WordList(banned_phrases) : undefined,
    judge: judge?.required_elements.length || judge?.on_topic || judge?.faithful ? judge : undefined,
    retries: on_failure.includes('retry') ? written.retries : 0,
    alerts,
    /** What becomes of a reply that still fails after the retries. */
    finally: on_failure.find(isFinal) ?? otherwise,
  } as const;
}
export type Contract = ReturnType<typeof compileContract>;

export const outputFields = {
  output_contract: Written.transform(compileContract)
    .optional()
    .describe('What every reply must be like, and what happens when one is not'),
};
