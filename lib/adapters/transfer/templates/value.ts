import { isObject } from '@/lib/domain/json';
import type { SchemaObject } from '@/lib/domain/prompt/languages/field-list';

/** A Liquid expression. Liquid has no brackets, so its form says where it may stand. */
export type Value =
  | Plain
  | { form: 'filtered'; code: string; schema?: SchemaObject }
  | Test
  | { form: 'choice'; test: Test; yes: Value; no: Value };

export type Plain = { form: 'plain'; code: string; schema?: SchemaObject; constant?: unknown };
export type Test = { form: 'test'; code: string; joiner?: 'and' | 'or' } | { form: 'not'; of: Test };

export const plain = (code: string, schema?: SchemaObject): Plain => ({ form: 'plain', code, schema });
export const test = (code: string, joiner?: 'and' | 'or'): Test => ({ form: 'test', code, joiner });
export const not = (of: Test): Test => (of.form === 'not' ? of.of : { form: 'not', of });

export const NUMBER = { type: 'number' };
export const STRING = { type: 'string' };
export const BOOLEAN = { type: 'boolean' };

export function literal(constant: unknown): Plain {
  if (constant === null || constant === undefined) return plain('nil');
  // A closing delimiter inside quotes would end the tag.
  const code = JSON.stringify(constant).replace(/(?<=[%}])\}/g, '\\u007d');
  return { ...plain(code, { type: typeof constant }), constant };
}

/** The one type that a value has unless it is missing. */
export function typeOf(value: Value): unknown {
  if (value.form === 'test' || value.form === 'not') return 'boolean';
  if (value.form === 'choice') return typeOf(value.yes) === typeOf(value.no) ? typeOf(value.yes) : undefined;
  const types = [value.schema?.type].flat().filter((type) => type !== 'null');
  return types.length > 1 ? undefined : types[0] === 'integer' ? 'number' : types[0];
}

const schemaIn = (holder: unknown, key: string) =>
  isObject(holder) && Object.hasOwn(holder, key) && isObject(holder[key]) ? holder[key] : undefined;

export const itemSchema = ({ schema }: Plain) => schemaIn(schema, 'items');

export const isWord = (name: string) => /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name);

export function member(owner: Plain, key: string | number): Plain {
  if (/^(0|-?[1-9]\d*)$/.test(String(key))) return plain(`${owner.code}[${key}]`, itemSchema(owner));
  const step = isWord(String(key)) ? `.${key}` : `[${literal(key).code}]`;
  return plain(owner.code + step, schemaIn(owner.schema?.properties, String(key)));
}

/** In Liquid only nil and false are false. Every other language adds its own, and they differ on [] and {}. */
const FALSE_BESIDES = {
  handlebars: ['# != 0', '#.length != 0'],
  nunjucks: ['# != 0', '# != ""'],
  jinja2: ['# != 0', '# != empty'],
};
export type Truth = keyof typeof FALSE_BESIDES;

export function truthOf(value: Plain, truth: Truth): Test {
  const byType: Record<string, string[] | undefined> = {
    boolean: [],
    number: ['# != 0'],
    string: ['# != ""'],
    array: truth === 'nunjucks' ? [] : ['# != empty'],
    object: truth === 'jinja2' ? ['# != empty'] : [],
  };
  const besides = byType[String(typeOf(value))] ?? FALSE_BESIDES[truth];
  const parts = [value.code, ...besides.map((check) => value.code + check.slice(1))];
  return test(parts.join(' and '), besides.length ? 'and' : undefined);
}
