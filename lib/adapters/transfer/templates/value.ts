import { isObject } from '@/lib/domain/json';
import type { SchemaObject } from '@/lib/domain/prompt/languages/field-list';

/** A Liquid expression. Liquid has no brackets, so its form says where it may stand. */
export type LiquidValue =
  | Plain
  | { form: 'filtered'; code: string; schema?: SchemaObject }
  | Test
  | { form: 'choice'; test: Test; yes: LiquidValue; no: LiquidValue };

export type Plain = { form: 'plain'; code: string; schema?: SchemaObject; constant?: unknown };
export type Test = { form: 'test'; code: string; joiner?: 'and' | 'or' } | { form: 'not'; of: Test };

export const plainValue = (code: string, schema?: SchemaObject): Plain => ({ form: 'plain', code, schema });
export const predicate = (code: string, joiner?: 'and' | 'or'): Test => ({ form: 'test', code, joiner });
export const negate = (of: Test): Test => (of.form === 'not' ? of.of : { form: 'not', of });

export const NUMBER = { type: 'number' };
export const STRING = { type: 'string' };
export const BOOLEAN = { type: 'boolean' };

export function literal(constant: unknown): Plain {
  if (constant === null || constant === undefined) return plainValue('nil');
  // A closing delimiter inside quotes would end the tag.
  const code = JSON.stringify(constant).replace(/(?<=[%}])\}/g, '\\u007d');
  return { ...plainValue(code, { type: typeof constant }), constant };
}

/** The one type that a value has unless it is missing. */
export function liquidTypeOf(value: LiquidValue): unknown {
  if (value.form === 'test' || value.form === 'not') return 'boolean';
  if (value.form === 'choice')
    return liquidTypeOf(value.yes) === liquidTypeOf(value.no) ? liquidTypeOf(value.yes) : undefined;
  const types = [value.schema?.type].flat().filter((type) => type !== 'null');
  return types.length > 1 ? undefined : types[0] === 'integer' ? 'number' : types[0];
}

const schemaIn = (holder: unknown, key: string) =>
  isObject(holder) && Object.hasOwn(holder, key) && isObject(holder[key]) ? holder[key] : undefined;

export const itemSchema = ({ schema }: Plain) => schemaIn(schema, 'items');

export const isIdentifier = (name: string) => /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name);

export function member(owner: Plain, key: string | number): Plain {
  if (/^(0|-?[1-9]\d*)$/.test(String(key))) return plainValue(`${owner.code}[${key}]`, itemSchema(owner));
  const step = isIdentifier(String(key)) ? `.${key}` : `[${literal(key).code}]`;
  return plainValue(owner.code + step, schemaIn(owner.schema?.properties, String(key)));
}

/** In Liquid only nil and false are false. Every other language adds its own, and they differ on [] and {}. */
const FALSE_BESIDES = {
  handlebars: ['# != 0', '#.length != 0'],
  nunjucks: ['# != 0', '# != ""'],
  jinja2: ['# != 0', '# != empty'],
};
export type Truthiness = keyof typeof FALSE_BESIDES;

export function truthinessOf(value: Plain, truth: Truthiness): Test {
  const byType: Record<string, string[] | undefined> = {
    boolean: [],
    number: ['# != 0'],
    string: ['# != ""'],
    array: truth === 'nunjucks' ? [] : ['# != empty'],
    object: truth === 'jinja2' ? ['# != empty'] : [],
  };
  const besides = byType[String(liquidTypeOf(value))] ?? FALSE_BESIDES[truth];
  const parts = [value.code, ...besides.map((check) => value.code + check.slice(1))];
  return predicate(parts.join(' and '), besides.length ? 'and' : undefined);
}
