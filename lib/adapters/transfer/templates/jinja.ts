import type { SourceText } from '../reading/data-node';
import { findJinjaNodes, type JinjaNode, parseJinja } from './jinja-tree';
import { type Dialect, expressionTranslator, type Locals } from './jinja-values';
import { type LiquidValue, literal, member, type Plain, plainValue } from './value';
import { NUMBER } from './value-types';
import { unsupported, type Writer } from './writer';

const NAMES = { jinja2: 'Jinja2', nunjucks: 'Nunjucks' };

/** Whether a loop writes the conversation, which Reins sends by itself. */
export type IsHistory = (loop: JinjaNode) => boolean;

export function writeJinja(writer: Writer, source: SourceText, dialect: Dialect, isHistory?: IsHistory) {
  const placeOf = ({ lineno }: JinjaNode) => source.placeOf(lineno + 1);
  const { evaluate, condition } = expressionTranslator(writer, dialect, placeOf);
  const assigned = new Set<string>();

  /** `own` holds the variables that were set in this loop, or outside all loops. */
  type Scope = { locals: Locals; own: Set<string> };

  /** In Jinja2, a variable that is set inside a loop hides the one outside. In Nunjucks it changes it. */
  function variable(name: string, { locals, own }: Scope): string {
    const known = locals.get(name);
    if (known && (own.has(name) || (dialect === 'nunjucks' && assigned.has(known.code)))) return known.code;
    const code = writer.name(name);
    own.add(name);
    locals.set(name, plainValue(code));
    assigned.add(code);
    return code;
  }

  function set(node: JinjaNode, scope: Scope) {
    const [target, more] = node.targets;
    if (target?.typename !== 'Symbol' || more) throw unsupported('{% set a.b %}', placeOf(node));
    const name = String(target.value);
    if (!node.value) return void writer.capture(variable(name, scope), () => write(node.body.body, scope));
    const value = evaluate(node.value as JinjaNode, scope.locals);
    writer.assign(variable(name, scope), value);
  }

  function when(node: JinjaNode, scope: Scope) {
    // A variable that only some branches set starts as what its name meant before.
    for (const target of findJinjaNodes(node, 'Set').flatMap(({ targets }) => targets)) {
      if (target.typename !== 'Symbol' || scope.own.has(String(target.value))) continue;
      const before = evaluate(target, scope.locals);
      writer.assign(variable(String(target.value), scope), before);
    }
    const { else_: otherwise } = node;
    const no = otherwise ? () => write(otherwise, scope) : undefined;
    writer.when(condition(node.cond, scope.locals), () => write(node.body, scope), no);
  }

  function range([first, second, step]: JinjaNode[], node: JinjaNode, locals: Locals): Plain {
    if (!first || step) throw unsupported('range(a, b, step)', placeOf(node));
    const from = second ? writer.plain(evaluate(first, locals)) : literal(0);
    const end = writer.plain(evaluate(second ?? first, locals));
    const last =
      typeof end.constant === 'number' ? literal(end.constant - 1) : writer.filter(end, 'minus', [literal(1)]);
    return plainValue(`(${from.code}..${writer.plain(last).code})`, { items: NUMBER });
  }

  function loop(node: JinjaNode, { locals }: Scope) {
    if (isHistory?.(node)) return writer.history(placeOf(node));
    const filter = node.arr.typename === 'InlineIf' && !node.arr.else_ ? node.arr.cond : undefined;
    const list = filter ? node.arr.body : node.arr;
    if (filter && (node.else_ || findJinjaNodes(node.body, 'Symbol').some(({ value }) => value === 'loop')))
      throw unsupported('{% for … if … %} + loop', placeOf(node));
    const called = list.typename === 'FunCall' ? list.name : undefined;
    const part = ['items', 'keys', 'values'].indexOf(String(called?.val?.value));
    const over: LiquidValue =
      called?.value === 'range'
        ? range(list.args.children, list, locals)
        : evaluate(called && part >= 0 ? called.target : list, locals);
    const names = (node.name.children ?? [node.name]).map(({ value }) => String(value));

    function body(code: string) {
      const item = plainValue(code, called?.value === 'range' ? NUMBER : undefined);
      const inner = { locals: new Map(locals).set('loop', plainValue('forloop')), own: new Set<string>() };
      for (const [at, name] of names.entries())
        inner.locals.set(name, names.length > 1 ? member(item, at) : part > 0 ? member(item, part - 1) : item);
      if (filter) writer.when(condition(filter, inner.locals), () => write(node.body, inner));
      else write(node.body, inner);
    }
    const { else_: otherwise } = node;
    const empty = otherwise ? () => write(otherwise, { locals: new Map(locals), own: new Set() }) : undefined;
    writer.loop(names.length > 1 || part > 0 ? 'entry' : (names[0] ?? ''), over, body, empty);
  }

  function write(node: JinjaNode, scope: Scope) {
    const { typename } = node;
    if (['Root', 'NodeList', 'Output'].includes(typename)) for (const child of node.children) write(child, scope);
    else if (typename === 'TemplateData') writer.text(String(node.value), (line) => source.placeOf(node.lineno + line));
    else if (typename === 'If') when(node, scope);
    else if (typename === 'For') loop(node, scope);
    else if (typename === 'Set') set(node, scope);
    else if (/^(Macro|Include|Extends|Block|Import|FromImport|Switch|Async\w+)$/.test(typename))
      throw unsupported(`{% ${typename.toLowerCase()} %}`, placeOf(node));
    else writer.output(evaluate(node, scope.locals));
  }

  // Jinja2 drops one line break at the end.
  const text = dialect === 'jinja2' ? source.text.replace(/\n$/, '') : source.text;
  write(parseJinja({ ...source, text }, NAMES[dialect]), { locals: new Map(), own: new Set() });
}
