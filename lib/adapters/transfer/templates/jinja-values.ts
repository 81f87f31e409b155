import type { FilePlace } from '../reading/importer';
import type { JinjaNode } from './jinja-tree';
import { type LiquidValue, literal, negate, type Plain, plainValue, predicate, type Test } from './value';
import { BOOLEAN, liquidTypeOf, NUMBER, STRING } from './value-types';
import { unsupported, type Writer } from './writer';

export type Dialect = 'jinja2' | 'nunjucks';
export type Locals = Map<string, Plain>;

const CONSTANTS = new Map([
  ['True', true],
  ['False', false],
  ['None', null],
]);

const LOOP = new Map([
  ['index', plainValue('forloop.index', NUMBER)],
  ['index0', plainValue('forloop.index0', NUMBER)],
  ['revindex', plainValue('forloop.rindex', NUMBER)],
  ['revindex0', plainValue('forloop.rindex0', NUMBER)],
  ['length', plainValue('forloop.length', NUMBER)],
  ['first', plainValue('forloop.first', BOOLEAN)],
  ['last', plainValue('forloop.last', BOOLEAN)],
]);

/** Filters and Python's methods: the Liquid filter, how many parameters it may have, and what it gives. */
const FILTERS = new Map<string, [string, number, typeof STRING?]>([
  ['upper', ['upcase', 0, STRING]],
  ['lower', ['downcase', 0, STRING]],
  ['capitalize', ['capitalize', 0, STRING]],
  ['trim', ['strip', 0, STRING]],
  ['strip', ['strip', 0, STRING]],
  ['lstrip', ['lstrip', 0, STRING]],
  ['rstrip', ['rstrip', 0, STRING]],
  ['replace', ['replace', 2, STRING]],
  ['dump', ['json', 1, STRING]],
  ['tojson', ['json', 1, STRING]],
  ['length', ['size', 0, NUMBER]],
  ['count', ['size', 0, NUMBER]],
  ['abs', ['abs', 0, NUMBER]],
  ['round', ['round', 1, NUMBER]],
  ['first', ['first', 0]],
  ['last', ['last', 0]],
  ['reverse', ['reverse', 0]],
  ['sort', ['sort_natural', 0]],
]);
const ARITHMETIC = new Map(Object.entries({ Sub: 'minus', Mul: 'times', Div: 'divided_by', Mod: 'modulo' }));

const TOJSON = {
  en: 'tojson now writes compact JSON, with keys in their own order and no escapes for other scripts.',
  zh: 'tojson 现在输出紧凑的 JSON，保持键的原有顺序，中文等字符不再转义。',
};

/** Translates the expressions of Jinja2 or Nunjucks. */
export function expressionTranslator(writer: Writer, dialect: Dialect, placeOf: (node: JinjaNode) => FilePlace) {
  const isNil = (value: LiquidValue) => writer.compare(value, '==', literal(null));
  const isSet = (value: LiquidValue) => writer.compare(value, '!=', literal(null));
  const choice = (test: Test, yes: LiquidValue, no: LiquidValue): LiquidValue => ({ form: 'choice', test, yes, no });

  function symbol(node: JinjaNode, locals: Locals): Plain {
    const name = String(node.value);
    if (CONSTANTS.has(name)) return literal(CONSTANTS.get(name));
    return locals.get(name) ?? writer.member(writer.input, name);
  }

  function lookUp(node: JinjaNode, locals: Locals): Plain {
    const { target, val } = node;
    const owner = target.typename === 'Symbol' && String(target.value);
    if (owner === 'env' && dialect === 'nunjucks' && !locals.has(owner))
      throw unsupported(`env.${val.value}`, placeOf(node));
    if (owner === 'loop' && locals.has(owner)) {
      const known = LOOP.get(String(val.value));
      if (!known) throw unsupported(`loop.${val.value}`, placeOf(node));
      return known;
    }
    const [of, key] = [writer.plain(evaluate(target, locals)), writer.plain(evaluate(val, locals))];
    return key.constant === undefined ? plainValue(`${of.code}[${key.code}]`) : writer.member(of, String(key.constant));
  }

  function apply(name: string, node: JinjaNode, [subject, ...given]: JinjaNode[], locals: Locals): LiquidValue {
    // Of the filters that are known, each has its keywords in the order of their positions.
    const listed = given.flatMap((one) =>
      one.typename === 'KeywordArgs' ? one.children.map(({ value }) => value as JinjaNode) : one,
    );
    const value = evaluate(subject as JinjaNode, locals);
    const parameters = listed.map((parameter) => evaluate(parameter, locals));
    const [first = literal(''), second] = parameters;
    if (name === 'safe' || name === 'string') return value;
    if (name === 'join' && !second) return writer.filter(value, 'join', [first], STRING);
    if (name === 'default' || name === 'd') {
      const known = writer.plain(value);
      const alsoFalse = second?.form === 'plain' && second.constant;
      return choice(alsoFalse ? writer.truth(known, dialect) : isSet(known), known, first);
    }
    if (name === 'get' && first.form === 'plain') {
      const found = plainValue(`${writer.plain(value).code}[${first.code}]`);
      return second ? choice(isNil(found), second, found) : found;
    }
    const [filter, most = 0, schema] = FILTERS.get(name) ?? [];
    if (!filter || parameters.length > most)
      throw unsupported(node.typename === 'Filter' ? `| ${name}` : `${name}(…)`, placeOf(node));
    if (name === 'tojson') writer.reading.note('changed', TOJSON, placeOf(node));
    return writer.filter(value, filter, parameters, schema);
  }

  function is(node: JinjaNode, locals: Locals): Test {
    const name = String(node.right.value ?? node.right.name?.value ?? 'none');
    const value = evaluate(node.left, locals);
    if (name === 'defined') return isSet(value);
    if (['undefined', 'none', 'None', 'null'].includes(name)) return isNil(value);
    if (name === 'true' || name === 'false') return writer.compare(value, '==', literal(name === 'true'));
    if (name !== 'odd' && name !== 'even') throw unsupported(`is ${name}`, placeOf(node));
    return writer.compare(writer.filter(value, 'modulo', [literal(2)]), '==', literal(Number(name === 'odd')));
  }

  function isIn({ left, right }: JinjaNode, locals: Locals): Test {
    const wanted = writer.plain(evaluate(left, locals));
    if (right.typename === 'Array' || (right.typename === 'Group' && right.children.length > 1)) {
      const options = right.children.map((option) => writer.compare(wanted, '==', evaluate(option, locals)));
      return options.length ? writer.join('or', options) : predicate('false');
    }
    // The second is for the keys of an object.
    const holder = writer.plain(evaluate(right, locals));
    const contains = writer.compare(holder, 'contains', wanted);
    if (liquidTypeOf(wanted) !== 'string') return contains;
    return writer.join('or', [contains, predicate(`${holder.code}[${wanted.code}] != nil`)]);
  }

  function condition(node: JinjaNode, locals: Locals): Test {
    const { typename, children } = node;
    if (typename === 'Group' && children.length === 1) return condition(children[0] as JinjaNode, locals);
    if (typename !== 'And' && typename !== 'Or') return writer.truth(evaluate(node, locals), dialect);
    const sides = [condition(node.left, locals), condition(node.right, locals)];
    return writer.join(typename === 'And' ? 'and' : 'or', sides);
  }

  function binary(node: JinjaNode, locals: Locals): LiquidValue {
    const [left, right] = [evaluate(node.left, locals), evaluate(node.right, locals)];
    if (node.typename === 'And' || node.typename === 'Or') {
      const known = writer.plain(left);
      const holds = writer.truth(known, dialect);
      return node.typename === 'Or' ? choice(holds, known, right) : choice(holds, right, known);
    }
    const types = [liquidTypeOf(left), liquidTypeOf(right)];
    if (node.typename === 'Concat' || (node.typename === 'Add' && types.includes('string')))
      return writer.filter(left, 'append', [right], STRING);
    const filter = node.typename === 'Add' && types.includes('number') ? 'plus' : ARITHMETIC.get(node.typename);
    if (!filter || types.includes('string'))
      throw unsupported({ Add: 'a + b', Mul: '"text" * n', Pow: 'a ** b' }[node.typename] ?? 'a // b', placeOf(node));
    return writer.filter(left, filter, [right], NUMBER);
  }

  function evaluate(node: JinjaNode, locals: Locals): LiquidValue {
    const { typename, children, name } = node;
    if (typename === 'Literal' && !(node.value instanceof RegExp)) return literal(node.value);
    if (typename === 'Symbol') return symbol(node, locals);
    if (typename === 'LookupVal') return lookUp(node, locals);
    if (typename === 'Group' && children.length === 1) return evaluate(children[0] as JinjaNode, locals);
    if (typename === 'Filter') return apply(String(name.value), node, node.args.children, locals);
    if (typename === 'FunCall' && name.typename === 'LookupVal') {
      const [method, given] = [String(name.val.value), node.args.children];
      // Python's join is called on the separator.
      const isReversed = method === 'join' && dialect === 'jinja2';
      return apply(method, node, isReversed ? [...given, name.target] : [name.target, ...given], locals);
    }
    if (typename === 'Not') return negate(condition(node.target, locals));
    if (typename === 'Is') return is(node, locals);
    if (typename === 'In') return isIn(node, locals);
    if (typename === 'Neg' && node.target.typename === 'Literal') return literal(-Number(node.target.value));
    if (typename === 'InlineIf') {
      const otherwise = node.else_ ? evaluate(node.else_, locals) : literal(null);
      return choice(condition(node.cond, locals), evaluate(node.body, locals), otherwise);
    }
    const [only, more] = node.ops ?? [];
    if (only && !more)
      return writer.compare(evaluate(node.expr, locals), only.type.slice(0, 2), evaluate(only.expr, locals));
    if (node.left) return binary(node, locals);
    const shown = { FunCall: `${name?.value}(…)`, Array: '[…]', Dict: '{…}', Compare: 'a < b < c' }[typename];
    throw unsupported(shown ?? typename, placeOf(node));
  }

  return { evaluate, condition };
}
