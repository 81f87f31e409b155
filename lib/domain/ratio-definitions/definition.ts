import { z } from 'zod';
import { canBeListed } from '../detectors/words/fold';
import { Name } from '../name';
import { worded } from '../parse';
import { compileCondition, NOT_A_VERDICT } from '../prompt/languages/condition';
import { compiling, SourceError } from '../prompt/languages/source-error';
import { SignalName } from '../ratio/feedback';
import { isTakenId, RATIO_ID } from '../ratio/ids';
import { didYouMean } from '../suggest';

export const MOST_DEFINITIONS = 100;

export const RatioId = z
  .string()
  .refine(
    (id) => RATIO_ID.test(id),
    worded({
      en: 'Use 1 to 64 letters, digits, "-" and "_", and begin with a letter or a digit.',
      zh: '请使用 1 到 64 个文字、数字、“-”或“_”，并以文字或数字开头。',
    }),
  )
  .refine(
    (id) => !isTakenId(id),
    worded({ en: 'Reins itself uses this name. Choose another.', zh: '这个名称已被 Reins 占用，请换一个。' }),
  );

export const READABLE = ['reply', 'question', 'json', 'actions', 'input', 'facts'];

/** What `type(…)` is compared with. */
const TYPES = ['bool', 'double', 'int', 'list', 'map', 'null_type', 'string'];

const NO_VERDICT = {
  en: 'A rule must be true or false, such as size(reply) > 500.',
  zh: '规则的结果必须是“成立”或“不成立”，例如 size(reply) > 500。',
};

/** A misspelt name, or a number in place of a verdict, would only ever count nothing. */
function checkRule(source: string) {
  const { paths, evaluate } = compileCondition(source);
  const [unknown] = paths.find(([root = '']) => !READABLE.includes(root) && !TYPES.includes(root)) ?? [];
  if (unknown === undefined) {
    if (evaluate({ reply: 'a', question: 'a', actions: [] }).error === NOT_A_VERDICT) throw new SourceError(NO_VERDICT);
    return source;
  }
  const hint = didYouMean(unknown, READABLE) ?? {
    en: ` It can read ${READABLE.join(', ')}. Put words in quotes.`,
    zh: `可以读取的有：${READABLE.join('、')}。文字请加英文引号。`,
  };
  throw new SourceError({
    en: `A rule cannot read "${unknown}".${hint.en}`,
    zh: `规则无法读取“${unknown}”。${hint.zh}`,
  });
}

const Label = z.string().trim().min(1).max(120);
const Word = z
  .string()
  .trim()
  .max(500)
  .refine(canBeListed, worded({ en: 'A word needs more than spacing.', zh: '词语不能只有空格或间隔符。' }));

export const Worse = z.enum(['up', 'down', 'neither']);
export type Worse = z.infer<typeof Worse>;

/** The fields that decide what is counted. Once one changes, so does the meaning of every earlier count. */
const countingFields = {
  prompts: z.array(Name).min(1).max(1000).optional().describe('By default, every prompt'),
  words: z.array(Word).min(1).max(1000).optional().describe('Any of these, whatever their width, case or spacing'),
  in: z.enum(['reply', 'question']).optional().describe('Where to look for the words. By default, in the reply.'),
  when: z
    .string()
    .min(1)
    .transform(compiling(checkRule))
    .pipe(z.string())
    .optional()
    .describe(`A condition over ${READABLE.join(', ')}`),
  judge: z
    .string()
    .trim()
    .min(1)
    .max(2000)
    .optional()
    .describe('A sentence that a model finds true or false of a reply'),
  event: SignalName.optional().describe("A name in the `events` of your app's feedback"),
  score: SignalName.optional().describe("A name in the `scores` of your app's feedback"),
};
export const COUNTING_FIELDS = Object.keys(countingFields) as (keyof typeof countingFields)[];

const KINDS = ['words', 'when', 'judge', 'event', 'score'] as const;
export type DefinitionKind = (typeof KINDS)[number];

export const RatioSettings = z
  .object({
    name: z
      .union([Label, z.object({ en: Label, zh: Label })])
      .optional()
      .describe('What people call it, in one language or both. By default, its id.'),
    worse: Worse.default('up').describe('Which change is harm. With "neither" it is only charted.'),
    ...countingFields,
  })
  .refine(
    (settings) => KINDS.filter((kind) => settings[kind] !== undefined).length === 1,
    worded({
      en: `Say what to count with exactly one of ${KINDS.join(', ')}.`,
      zh: `请用 ${KINDS.join('、')} 中的一项（且只用一项）说明要统计什么。`,
    }),
  )
  .refine(
    (settings) => !settings.in || settings.words,
    worded({ en: '"in" goes only with "words".', zh: '“in”只能与“words”一起使用。' }),
  );
export type RatioSettings = z.output<typeof RatioSettings>;

/** A team's own ratio. Counts are stored under `number`, which changes with what is counted and is never used again. */
export type RatioDefinition = RatioSettings & { id: string; number: number };
