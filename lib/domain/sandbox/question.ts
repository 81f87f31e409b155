import { type ChatMessage, textOf } from '../conversation/message';
import type { Trace } from '../conversation/turn';
import { historyOf, type Row } from '../corpus/row';
import type { Wording } from '../wording';
import { type Checks, caseDefectOf, misspeltHeadingsIn, readColumns } from './columns';
import { type Schema, sampleInput } from './sample-input';

type Values = Record<string, unknown>;

/** What a bundle is asked. Only a case knows the right answer. */
export type Question = {
  source: 'case' | 'real' | 'smoke';
  /** The number of a case's row. */
  row?: number;
  /** What came before: a caller's instructions, and earlier turns. */
  history: ChatMessage[];
  /** Empty where the prompt asks by itself, from its variables. */
  text: string;
  input?: Values;
  facts?: Values;
  channel?: string;
  user?: string;
  expected?: string;
  checks: Checks;
  /** Why the case, as it is written, can neither pass nor fail. */
  flaw?: Wording;
  topic?: string;
  /** Good replies, from which drift is measured. */
  references: string[];
  /** Whether the judge reads its replies. */
  graded?: boolean;
  /** Whether it is in the judge's sample, on which judged ratios are measured. */
  judged?: boolean;
};

const MOST_CASES = 5000;
const SMOKE_QUESTIONS = 12;
const GREETINGS = ['你好', 'Hello, what can you help me with?'];

export function sampleEvenly<Item>(items: Item[], most: number): Item[] {
  const length = Math.min(most, items.length);
  return Array.from({ length }, (_, index) => items[Math.floor((index * items.length) / length)] as Item);
}

/** `skipped` counts the rows past the limit. */
export function casesOf(rows: Row[], schema: Schema) {
  const asks = (row: Row) => row.input.trim() || Object.keys(row).some((heading) => heading.startsWith('input.'));
  const usable = [...rows.entries()].filter(([, row]) => asks(row));
  const sample = sampleInput(schema);
  const slips = misspeltHeadingsIn(rows);
  const questions = sampleEvenly(usable, MOST_CASES).map(([index, row]): Question => {
    const columns = readColumns(row, schema);
    const expected = row.output.trim() || undefined;
    const reference = expected ?? columns.checks.exact;
    return {
      ...columns,
      source: 'case',
      row: index + 1,
      history: historyOf(row),
      text: row.input,
      input: { ...sample, ...columns.input },
      expected,
      flaw: caseDefectOf(row, columns.checks, slips),
      references: reference ? [reference] : [],
    };
  });
  return { questions, skipped: usable.length - questions.length };
}

/** For a prompt with neither cases nor traffic: questions from its examples or knowledge, or a greeting. */
export function smokeQuestionsOf(rows: Row[], schema: Schema): Question[] {
  const asking = rows.filter((row) => row.input.trim());
  const input = sampleInput(schema);
  return sampleEvenly(asking.length ? asking : GREETINGS.map((input) => ({ input })), SMOKE_QUESTIONS).map((row) => ({
    source: 'smoke',
    history: historyOf(row),
    text: row.input,
    input,
    checks: {},
    references: [],
  }));
}

/** A real turn, as its caller sent it. Tool calls are left out, since a caller's tools are not recorded. */
export function realQuestionOf(trace: Trace, caller: Pick<Question, 'user' | 'channel'>): Question {
  const { messages, origins, question, input, facts } = trace;
  const asked = origins.indexOf('customer');
  const history = messages
    .filter((_, at) => origins[at] === 'caller' || (origins[at] === 'history' && at < asked))
    .filter((message) => message.role !== 'tool' && textOf(message))
    .map((message) => ({ role: message.role, content: textOf(message) }));
  const text = asked < 0 && messages.length ? '' : question;
  return { ...caller, source: 'real', history, text, input, facts, checks: {}, references: [] };
}

/** All that the pipeline is told of a question. */
export function requestOf({ history, text, input, facts, channel, user = 'sandbox' }: Question) {
  const messages: ChatMessage[] = text.trim() ? [...history, { role: 'user', content: text }] : history;
  return { messages, input, facts, channel, user };
}
