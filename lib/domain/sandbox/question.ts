import { type History, historyOf, type Row } from '../corpus/row';

/** What both bundles are asked. Only a case knows the right answer. */
export type Question = {
  source: 'case' | 'smoke';
  history: History;
  text: string;
  expected?: string;
  input: Record<string, unknown>;
};

export const MOST_CASES = 5000;
const SMOKE_QUESTIONS = 12;
const GREETINGS = ['你好', 'Hello, what can you help me with?'];

type Schema = {
  type?: string | string[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  enum?: unknown[];
  examples?: unknown[];
} & Partial<Record<'default' | 'example' | 'const', unknown>> &
  Partial<Record<'minimum' | 'minLength' | 'minItems', number>>;

/** A plain value that fits a schema, so that a prompt with required inputs can be tried at all. */
export function sampleOf(schema: Schema): unknown {
  const given = schema.default ?? schema.example ?? schema.examples?.[0] ?? schema.const ?? schema.enum?.[0];
  if (given !== undefined) return given;
  switch ([schema.type ?? (schema.properties ? 'object' : 'string')].flat()[0]) {
    case 'object':
      return Object.fromEntries(
        (schema.required ?? []).map((name) => [name, sampleOf(schema.properties?.[name] ?? {})]),
      );
    case 'array':
      return [sampleOf(schema.items ?? {})];
    case 'number':
    case 'integer':
      return schema.minimum ?? 1;
    case 'boolean':
      return false;
    default:
      return 'test'.padEnd(Math.min(schema.minLength ?? 0, 1000), '.');
  }
}

function spread<Item>(items: Item[], most: number): Item[] {
  const length = Math.min(most, items.length);
  return Array.from({ length }, (_, index) => items[Math.floor((index * items.length) / length)] as Item);
}

/** The prompt's cases. Without any, a smoke test: questions from its examples and knowledge, or a greeting. */
export function questionsOf(cases: Row[], others: Row[], input: Question['input']): Question[] {
  const asked = (row: Row) => ({ history: historyOf(row), text: row.input, input });
  const usable = (rows: Row[], most: number) =>
    spread(
      rows.filter((row) => row.input.trim()),
      most,
    );
  const tests = usable(cases, MOST_CASES).map(
    (row): Question => ({ ...asked(row), source: 'case', expected: row.output || undefined }),
  );
  const smoke = usable(others, SMOKE_QUESTIONS).map((row): Question => ({ ...asked(row), source: 'smoke' }));
  if (tests.length) return tests;
  return smoke.length ? smoke : GREETINGS.map((text) => ({ source: 'smoke', history: [], text, input }));
}
