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

export function literal(constant: unknown): Plain {
  if (constant === null || constant === undefined) return plainValue('nil');
  // A closing delimiter inside quotes would end the tag.
  const code = JSON.stringify(constant).replace(/(?<=[%}])\}/g, '\\u007d');
  return { ...plainValue(code, { type: typeof constant }), constant };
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
