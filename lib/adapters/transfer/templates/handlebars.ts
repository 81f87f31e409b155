import { isObject } from '@/lib/domain/json';
import type { SourceText } from '../reading/data-node';
import { ImportError } from '../reading/importer';
import { parseHandlebars } from './handlebars-tree';
import { itemSchema, type LiquidValue, literal, member, negate, type Plain, plainValue } from './value';
import { BOOLEAN, liquidTypeOf, NUMBER } from './value-types';
import { unsupported, type Writer } from './writer';

type Call = hbs.AST.MustacheStatement | hbs.AST.BlockStatement | hbs.AST.SubExpression;
/** `contexts` has the innermost last. `named` holds block parameters, a partial's arguments and `@` data. */
type Scope = { contexts: Plain[]; named: Map<string, Plain>; partials: string[] };

/** With `fragment`, it has become a fragment of that id. */
export type Partials = (name: string, isPlainUse: boolean) => { source: SourceText; fragment?: string } | undefined;

const LEFT_OUT: Record<string, { en: string; zh: string } | undefined> = {
  media: {
    en: '{{media}} is left out. Callers send images and files in their own messages.',
    zh: '{{media}} 未导入。图片和文件由调用方在自己的消息中发送。',
  },
  section: {
    en: '{{section}} is left out: Reins has no such slots.',
    zh: '{{section}} 未导入：Reins 没有这种占位区。',
  },
};
const HELPERS = 'if unless each with lookup log json role history media section ifEquals unlessEquals'.split(' ');

const pathOf = (node: hbs.AST.Expression) => node as hbs.AST.PathExpression;
const isScoped = ({ original }: hbs.AST.PathExpression) => /^\.|^this\b/.test(original);

/** `@key` tells that a loop is over an object. One in an inner loop is that loop's own. */
function readsKey(node: unknown): boolean {
  if (!isObject(node) && !Array.isArray(node)) return false;
  const { original, path } = node as { original?: string; path?: { original?: string } };
  return original === '@key' || (path?.original !== 'each' && Object.values(node).some(readsKey));
}

/** Handlebars with Dotprompt's helpers. */
export function writeHandlebars(writer: Writer, source: SourceText, partials: Partials, outer?: Scope) {
  const placeOf = ({ loc }: hbs.AST.Node) => source.placeOf(loc.start.line, loc.start.column + 1);

  function helperOf({ path, params, hash }: Call, { named }: Scope) {
    const name = String(pathOf(path).original);
    if (params.length || hash || (HELPERS.includes(name) && !named.has(name))) return name;
  }

  function lookUp(path: hbs.AST.PathExpression, { contexts, named }: Scope): Plain {
    const [head = '', ...rest] = path.parts;
    const walk = (start: Plain, steps: string[]) => steps.reduce((owner, key) => writer.member(owner, key), start);
    const known = named.get(path.data ? `@${head}` : head);
    if (known && !path.depth && !isScoped(path)) return walk(known, rest);
    if (!path.data) return walk(contexts.at(-1 - path.depth) ?? plainValue('nil'), path.parts);
    if (path.depth || ['metadata', 'index', 'key', 'first', 'last'].includes(head))
      throw unsupported(path.original, placeOf(path));
    const fact = walk(plainValue('facts'), path.parts);
    const moved = { en: `${path.original} is now ${fact.code}.`, zh: `${path.original} 现在写作 ${fact.code}。` };
    writer.reading.note('changed', moved, placeOf(path));
    return fact;
  }

  function evaluate(node: hbs.AST.Expression | undefined, scope: Scope): LiquidValue {
    if (node?.type === 'PathExpression') return lookUp(pathOf(node), scope);
    if (node?.type === 'SubExpression') return call(node as hbs.AST.SubExpression, scope);
    return literal((node as hbs.AST.StringLiteral | undefined)?.value);
  }

  function call(node: Call, scope: Scope): LiquidValue {
    const helper = helperOf(node, scope);
    if (helper === undefined)
      return node.path.type === 'PathExpression'
        ? lookUp(pathOf(node.path), scope)
        : writer.member(scope.contexts.at(-1) ?? writer.input, pathOf(node.path).original);
    const [first = literal(null), second = literal(null)] = node.params.map((param) => evaluate(param, scope));
    if (helper === 'lookup') return plainValue(`${writer.plain(first).code}[${writer.plain(second).code}]`);
    if (helper !== 'json') throw unsupported(`{{${helper} …}}`, placeOf(node));
    const indent = node.hash?.pairs.find(({ key }) => key === 'indent');
    return writer.filter(first, 'json', indent ? [evaluate(indent.value, scope)] : []);
  }

  function enter(scope: Scope, context: Plain | undefined, named: [string | undefined, Plain][]): Scope {
    const added = named.filter((entry): entry is [string, Plain] => entry[0] !== undefined);
    const contexts = context ? [...scope.contexts, context] : scope.contexts;
    return { ...scope, contexts, named: new Map([...scope.named, ...added]) };
  }

  function each({ program, inverse }: hbs.AST.BlockStatement, list: Plain, scope: Scope) {
    const [itemName, keyName] = program?.blockParams ?? [];
    const isMap = liquidTypeOf(list) ? liquidTypeOf(list) === 'object' : readsKey(program);
    function body(name: string) {
      const index = plainValue('forloop.index0', NUMBER);
      const item = isMap ? member(plainValue(name), 1) : plainValue(name, itemSchema(list));
      // A block parameter is still read inside an inner loop, which has a `forloop` of its own.
      const key = isMap ? member(plainValue(name), 0) : keyName ? writer.plain({ ...index, form: 'filtered' }) : index;
      const data: [string | undefined, Plain][] = [
        [itemName, item],
        [keyName, key],
        ['@key', key],
        ['@index', index],
        ['@first', plainValue('forloop.first', BOOLEAN)],
        ['@last', plainValue('forloop.last', BOOLEAN)],
      ];
      write(program, enter(scope, item, data));
    }
    writer.loop(itemName ?? (isMap ? 'entry' : 'item'), list, body, inverse && (() => write(inverse, scope)));
  }

  function block(node: hbs.AST.BlockStatement, scope: Scope) {
    const { program, inverse, params } = node;
    const helper = helperOf(node, scope);
    if (node.hash || (helper && !HELPERS.includes(helper))) throw unsupported(`{{#${helper} …}}`, placeOf(node));
    if (helper === 'role') {
      const evident = {
        en: "{{#role}} blocks are read as messages. Dotprompt's own library drops the text inside them.",
        zh: '{{#role}} 块已按消息导入。Dotprompt 自己的库会丢弃块内的文字。',
      };
      writer.reading.note('changed', evident, source.placeOf(1));
      role(node);
      return write(program, scope);
    }
    const subject = writer.plain(helper ? evaluate(params[0], scope) : call(node, scope));
    const section =
      { array: 'each', boolean: 'if' }[String(liquidTypeOf(subject))] ?? (liquidTypeOf(subject) && 'with');
    const kind = helper ?? (program ? section : 'if');
    if (kind === 'each') return each(node, subject, scope);
    if (!/^((if|unless)(Equals)?|with)$/.test(String(kind)))
      throw unsupported(`{{#${pathOf(node.path).original}}}`, placeOf(node));
    const holds = helper?.endsWith('Equals')
      ? writer.compare(subject, '==', evaluate(params[1], scope))
      : writer.truth(subject, 'handlebars');
    const condition = helper?.startsWith('unless') ? negate(holds) : holds;
    if (!program) return writer.when(negate(condition), () => write(inverse, scope));
    const inner = kind === 'with' ? enter(scope, subject, [[program.blockParams?.[0], subject]]) : scope;
    writer.when(condition, () => write(program, inner), inverse && (() => write(inverse, scope)));
  }

  function role(node: Call) {
    const [name] = node.params;
    if (name?.type !== 'StringLiteral') throw unsupported('{{role variable}}', placeOf(node));
    writer.role((name as hbs.AST.StringLiteral).value, placeOf(node));
  }

  function mustache(node: hbs.AST.MustacheStatement, scope: Scope) {
    const helper = helperOf(node, scope) ?? '';
    if (helper === 'role') return role(node);
    if (helper === 'log') return;
    if (helper === 'history') {
      writer.history(placeOf(node));
      return writer.depth ? undefined : writer.role('assistant', placeOf(node));
    }
    const leftOut = HELPERS.includes(helper) && LEFT_OUT[helper];
    if (leftOut) return writer.reading.note('left_out', leftOut, placeOf(node));
    const value = call(node, scope);
    writer.output(liquidTypeOf(value) === 'array' ? writer.filter(value, 'join', [literal(',')]) : value);
  }

  function partial(node: hbs.AST.PartialStatement, scope: Scope) {
    const { params, hash, indent } = node;
    if (node.name.type === 'SubExpression') throw unsupported('{{> (…)}}', placeOf(node));
    const name = String(node.name.original);
    if (scope.partials.includes(name))
      throw new ImportError(
        { en: `The partial "${name}" includes itself.`, zh: `片段“${name}”引用了它自己。` },
        placeOf(node),
      );
    const found = partials(name, !params.length && !hash && !indent && scope === root && !outer);
    if (!found) {
      const missing = {
        en: `The partial "${name}" is not in the upload. Add its file, _${name}.prompt.`,
        zh: `上传的内容中没有片段“${name}”，请一并上传 _${name}.prompt。`,
      };
      throw new ImportError(missing, placeOf(node));
    }
    if (found.fragment) return writer.include(found.fragment);
    const context = params[0] ? writer.plain(evaluate(params[0], scope)) : (scope.contexts.at(-1) ?? writer.input);
    const given = (hash?.pairs ?? []).map(({ key, value }) => [key, writer.plain(evaluate(value, scope))] as const);
    const data = [...scope.named].filter(([key]) => key.startsWith('@'));
    const inner = { contexts: [context], named: new Map([...data, ...given]), partials: [...scope.partials, name] };
    const inline = () => writeHandlebars(writer, found.source, partials, inner);
    if (!indent) return inline();
    // Handlebars indents every line of an indented partial, those of its values too.
    const text = writer.capture(writer.name('part'), inline);
    const lines = writer.filter(text, 'split', [literal('\n')]);
    const ending = found.source.text.endsWith('\n') ? '\n' : '';
    writer.text(indent);
    writer.output(writer.filter(lines, 'join', [literal(`\n${indent}`)]));
    writer.text(ending);
  }

  function write(program: hbs.AST.Program | undefined, scope: Scope) {
    for (const node of program?.body ?? []) {
      if (node.type === 'ContentStatement') writer.text((node as hbs.AST.ContentStatement).value);
      else if (node.type === 'CommentStatement') writer.comment((node as hbs.AST.CommentStatement).value);
      else if (node.type === 'MustacheStatement') mustache(node as hbs.AST.MustacheStatement, scope);
      else if (node.type === 'BlockStatement') block(node as hbs.AST.BlockStatement, scope);
      else if (node.type === 'PartialStatement') partial(node as hbs.AST.PartialStatement, scope);
      else throw unsupported(node.type === 'PartialBlockStatement' ? '{{#> …}}' : '{{* …}}', placeOf(node));
    }
  }

  const root = outer ?? { contexts: [writer.input], named: new Map([['@root', writer.input]]), partials: [] };
  write(parseHandlebars(source), root);
}
