import { type LiquidValue, type Plain, predicate, type Test } from './value';

export const NUMBER = { type: 'number' };
export const STRING = { type: 'string' };
export const BOOLEAN = { type: 'boolean' };

/** The one type that a value has unless it is missing. */
export function liquidTypeOf(value: LiquidValue): unknown {
  if (value.form === 'test' || value.form === 'not') return 'boolean';
  if (value.form === 'choice')
    return liquidTypeOf(value.yes) === liquidTypeOf(value.no) ? liquidTypeOf(value.yes) : undefined;
  const types = [value.schema?.type].flat().filter((type) => type !== 'null');
  return types.length > 1 ? undefined : types[0] === 'integer' ? 'number' : types[0];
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
