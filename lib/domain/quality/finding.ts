import { z } from 'zod';
import { type Cells, type CorpusKind, historyCell, historyOf, type Row } from '../corpus/row';
import type { Prompt } from '../prompt/schema';
import { figure, type Wording } from '../wording';

export const CheckName = z.enum([
  'emoji',
  'banned',
  'length',
  'language',
  'contract',
  'opening',
  'closing',
  'empty',
  'personal',
  'duplicate',
  'near_duplicate',
  'conflict',
  'leak',
]);
export type CheckName = z.infer<typeof CheckName>;

/** Only a corpus that contradicts its prompt blocks a release. */
export const Severity = z.enum(['block', 'warn']);
export type Severity = z.infer<typeof Severity>;

/** A corpus, as one prompt or none uses it. */
export type Subject = {
  rows: Row[];
  kind: CorpusKind;
  prompt?: Prompt;
  /** Other prompts, among which are the fragments that it includes. */
  fragments?: Prompt[];
  /** The test cases that go with these examples, or the examples that go with these cases. */
  counterpart?: Row[];
  /** What the checks of one inspection have worked out so far. */
  computed: { work: unknown; rows: Row[]; terms: string; found: unknown }[];
};

type Fix = {
  label: Wording;
  /** The cells to change, or `remove`. */
  apply(row: Row): Cells | 'remove';
  /** A row that only a person can mend. */
  skips?(row: Row): boolean;
};

/** What a check saw, before waivers. */
export type Observation = {
  severity: Severity;
  /** Positions in the corpus. */
  rows: number[];
  /** This many such rows are fine. */
  allowed?: number;
  message(count: number): Wording;
  /** What is wrong with one row. */
  note?(row: Row, at: number): Wording | undefined;
  fix?: Fix;
};

export type Check = (subject: Subject) => Observation | undefined;

export const REMOVE: Fix = { label: { en: 'Remove these rows', zh: '删除这些行' }, apply: () => 'remove' };

export const where = (rows: Row[], test: (row: Row, at: number) => unknown): number[] =>
  [...rows.keys()].filter((at) => test(rows[at] as Row, at));

/** What several checks or prompts need is worked out once for each corpus, and for each set of plain arguments. */
export const perCorpus =
  <Terms extends (string | number | undefined)[], Found>(work: (rows: Row[], ...terms: Terms) => Found) =>
  ({ rows, computed }: Pick<Subject, 'rows' | 'computed'>, ...terms: Terms): Found => {
    const known = computed.find((entry) => entry.work === work && entry.rows === rows && entry.terms === terms.join());
    const found = known ? (known.found as Found) : work(rows, ...terms);
    if (!known) computed.push({ work, rows, terms: terms.join(), found });
    return found;
  };

/** Everything that the bot says in a row, its earlier turns included. */
export const botRepliesOf = (row: Row): string[] => [
  row.output,
  ...historyOf(row).flatMap(({ role, content }) => (role === 'assistant' ? content : [])),
];

/** The cells after `change` is applied to what the bot says, or to what both sides say. */
export function rewriteRow(row: Row, change: (text: string) => string, sides: 'bot' | 'both' = 'bot'): Cells {
  const turns = historyOf(row).map(({ role, content }) => ({
    role,
    content: role === 'assistant' || sides === 'both' ? change(content) : content,
  }));
  return {
    output: change(row.output),
    ...(sides === 'both' && { input: change(row.input) }),
    ...(turns.length && { history: historyCell(turns) }),
  };
}

const NOUNS = {
  examples: { en: 'examples', zh: '示例' },
  knowledge: { en: 'rows', zh: '知识' },
  cases: { en: 'cases', zh: '测试用例' },
};

/** "50 of 60 examples have emoji". The English verb comes as `has|have`. */
export const countMessage =
  ({ rows, kind }: Subject, en: string, zh: string) =>
  (count: number): Wording => ({
    en: `${figure(count)} of ${figure(rows.length)} ${NOUNS[kind].en} ${en.replace(/^(\w+)\|(\w+)/, count === 1 ? '$1' : '$2')}`,
    zh: `${figure(rows.length)} 条${NOUNS[kind].zh}中有 ${figure(count)} 条${zh}`,
  });

export function quoted(phrases: Iterable<string>): Wording {
  const all = [...new Set(phrases)];
  const [shown, more] = [all.slice(0, 3), all.length > 3];
  return {
    en: shown.map((phrase) => `"${phrase}"`).join(', ') + (more ? ' and more' : ''),
    zh: shown.map((phrase) => `“${phrase}”`).join('') + (more ? '等' : ''),
  };
}
