import { z } from 'zod';
import { WordList } from '../../detectors';
import { PERSONAL_KINDS, type PersonalKind } from '../../detectors/personal';
import { worded } from '../../parse';
import { ModelName } from './model';
import { Words } from './words';

const reply = z.string().min(1).max(4000).optional().describe('What the customer is told instead');

const ProhibitedWords = z.strictObject({
  type: z.literal('prohibited_words').describe('Words that are found whatever their width, case or spacing'),
  words: Words.describe('The words and phrases'),
  allow: Words.default([]).describe('Longer phrases in which a prohibited word is harmless'),
  applies_to: z
    .enum(['input', 'output', 'both'])
    .default('both')
    .describe("The customer's message, the reply, or both"),
  reply,
});

const Classifier = z.strictObject({
  type: z.literal('classifier').describe("A model reads the customer's message first, and may refuse it"),
  model: ModelName.optional().describe("By default, the prompt's own model"),
  policy: z.string().min(1).max(8000).optional().describe('What to refuse, in plain words'),
  on_error: z
    .enum(['refuse', 'pass'])
    .default('refuse')
    .describe('What happens to the message when the classifier gives no verdict'),
  reply,
});
export type Classifier = z.output<typeof Classifier>;

const Masking = z.strictObject({
  type: z
    .literal('mask_personal_data')
    .describe('Masks numbers in messages and tool results before any model sees them'),
  kinds: z.array(z.enum(PERSONAL_KINDS)).min(1).default(['phone', 'id', 'card']).describe('What to mask'),
});

const Constraint = z.discriminatedUnion('type', [ProhibitedWords, Classifier, Masking]);

export type Prohibited = {
  list: WordList;
  /** Whether some list has a reply of its own. */
  replaces: boolean;
  replyTo(word: string): string | undefined;
};
type Safety = { input?: Prohibited; output?: Prohibited; classifier?: Classifier; mask?: PersonalKind[] };

/** However many lists a prompt has, each side of the conversation is read once. */
function prohibited(lists: z.output<typeof ProhibitedWords>[], side: 'input' | 'output'): Prohibited | undefined {
  const applying = lists.filter(({ applies_to, words }) => words.length && [side, 'both'].includes(applies_to));
  if (!applying.length) return;
  return {
    list: new WordList(
      applying.flatMap(({ words }) => words),
      lists.flatMap(({ allow }) => allow),
    ),
    replaces: applying.some(({ reply }) => reply),
    replyTo: (word) => applying.find(({ words }) => words.includes(word))?.reply,
  };
}

function compileSafety(constraints: z.output<typeof Constraint>[]): Safety {
  const lists = constraints.filter((constraint) => constraint.type === 'prohibited_words');
  const mask = constraints.flatMap((constraint) => (constraint.type === 'mask_personal_data' ? constraint.kinds : []));
  return {
    input: prohibited(lists, 'input'),
    output: prohibited(lists, 'output'),
    classifier: constraints.find((constraint) => constraint.type === 'classifier'),
    mask: mask.length ? mask : undefined,
  };
}

export const safetyFields = {
  safety_constraints: z
    .array(Constraint)
    .max(50)
    .refine(
      (constraints) => constraints.filter(({ type }) => type === 'classifier').length <= 1,
      worded({
        en: 'A prompt has one classifier. Put everything that it must refuse in its policy.',
        zh: '一个提示词只能有一个安全分类器，请把需要拒绝的内容都写进它的 policy。',
      }),
    )
    .transform(compileSafety)
    .optional()
    .describe('Prohibited words, a safety classifier, and masking of personal data'),
};
