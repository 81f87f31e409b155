import type { SchemaObject } from '@/lib/domain/prompt/languages/field-list';
import { PROMPT_LIMITS } from '@/lib/domain/prompt/languages/limits';
import type { Wording } from '@/lib/domain/wording';
import type { SourceText } from '../reading/data-node';
import { type FilePlace, ImportError, type Importer } from '../reading/importer';
import { isIdentifier, type LiquidValue, member, type Plain, plainValue, predicate, type Test } from './value';
import { BOOLEAN, liquidTypeOf, type Truthiness, truthinessOf } from './value-types';

/** `depth` counts the blocks around it. A block's own tags count as inside. */
export type LiquidPiece = { depth: number } & (
  | { kind: 'text'; text: string; place: (line: number) => FilePlace }
  | { kind: 'output' | 'tag'; code: string; sets?: string }
  | { kind: 'role'; role: string; place: FilePlace }
  | { kind: 'history'; place: FilePlace }
);

const RESERVED = 'input forloop nil null empty blank true false and or not contains in'.split(' ');

export const unsupported = (what: string, place: FilePlace) =>
  new ImportError(
    {
      en: `${what} has no counterpart in Reins's templates. Rewrite it, or pass its result as a value.`,
      zh: `Reins 的模板中没有与 ${what} 对应的写法。请改写它，或把它的结果作为变量传入。`,
    },
    place,
  );

export const malformed = (language: string, fault: Wording, place: FilePlace) =>
  new ImportError({ en: `This is not valid ${language}: ${fault.en}`, zh: `${language} 模板有误：${fault.zh}` }, place);

const tooLong = () =>
  new ImportError({
    en: `A template holds at most ${PROMPT_LIMITS.fileCharacters} characters and ${PROMPT_LIMITS.templateTags} tags.`,
    zh: `一个模板最多 ${PROMPT_LIMITS.fileCharacters} 个字符、${PROMPT_LIMITS.templateTags} 个标签。`,
  });

/** Before a parser is given it. */
export function checkSize({ text }: SourceText) {
  if (text.length > PROMPT_LIMITS.fileCharacters || (text.match(/\{[{%]/g)?.length ?? 0) > PROMPT_LIMITS.templateTags)
    throw tooLong();
}

/** Collects the Liquid that another tool's template becomes. */
export class Writer {
  pieces: LiquidPiece[] = [];
  depth = 0;
  /** The names that are read from the input. */
  readonly inputs = new Set<string>();
  readonly input: Plain;
  private readonly names = new Set(RESERVED);

  constructor(
    readonly reading: Importer,
    schema?: SchemaObject,
  ) {
    this.input = plainValue('input', schema);
  }

  add(piece: LiquidPiece) {
    // Partials that include each other many times grow without bound.
    if (this.pieces.push(piece) > 20 * PROMPT_LIMITS.templateTags) throw tooLong();
  }

  text(text: string, place: (line: number) => FilePlace = () => ({})) {
    if (text) this.add({ kind: 'text', text, place, depth: this.depth });
  }

  tag(code: string, sets?: string) {
    this.add({ kind: 'tag', code: `{% ${code} %}`, sets, depth: this.depth });
  }

  role(role: string, place: FilePlace) {
    this.add({ kind: 'role', role, place, depth: this.depth });
  }

  history(place: FilePlace) {
    this.add({ kind: 'history', place, depth: this.depth });
  }

  include(id: string) {
    this.add({ kind: 'output', code: `{% include "${id}" %}`, depth: this.depth });
  }

  comment(text: string) {
    if (text.trim()) this.tag(`comment %}${text.replace(/\{(?=[{%]|$)/g, '{ ')}{% endcomment`);
  }

  member(owner: Plain, key: string | number): Plain {
    if (owner.code === 'input') this.inputs.add(String(key));
    return member(owner, key);
  }

  /** A variable's name that hides no other. */
  name(wanted: string): string {
    const stem = isIdentifier(wanted) ? wanted : 'value';
    let name = stem;
    for (let count = 2; this.names.has(name); count++) name = stem + count;
    this.names.add(name);
    return name;
  }

  block(opening: string, body: () => void, sets?: string) {
    this.depth++;
    this.tag(opening, sets);
    body();
    this.tag(`end${opening.split(' ')[0]}`);
    this.depth--;
  }

  /** An `if` that is all of an `else` becomes an `elsif`. */
  when(condition: Test, yes: () => void, no?: () => void) {
    const opening = condition.form === 'not' ? `unless ${this.code(condition.of)}` : `if ${condition.code}`;
    this.block(opening, () => {
      yes();
      if (!no) return;
      const start = this.pieces.length;
      this.tag('else');
      no();
      const [, first, ...rest] = this.pieces.slice(start);
      const isEnd = (piece: LiquidPiece) =>
        piece.kind === 'tag' && piece.code === '{% endif %}' && piece.depth === first?.depth;
      if (first?.kind !== 'tag' || !first.code.startsWith('{% if ') || rest.findIndex(isEnd) !== rest.length - 1)
        return;
      this.pieces.splice(start, 2, { ...first, code: first.code.replace('if', 'elsif') });
      this.pieces.pop();
    });
  }

  loop(wanted: string, over: LiquidValue, body: (item: string) => void, otherwise?: () => void) {
    const [list, item] = [this.plain(over), this.name(wanted)];
    this.block(`for ${item} in ${list.code}`, () => {
      body(item);
      if (!otherwise) return;
      this.tag('else');
      otherwise();
    });
    this.names.delete(item);
  }

  assign(name: string, value: LiquidValue) {
    if (value.form !== 'choice') return this.tag(`assign ${name} = ${this.code(value)}`, name);
    this.when(
      value.test,
      () => this.assign(name, value.yes),
      () => this.assign(name, value.no),
    );
  }

  capture(name: string, body: () => void): Plain {
    this.block(`capture ${name}`, body, name);
    return plainValue(name);
  }

  /** What may stand anywhere. Anything more is worked out first, into a variable. */
  plain(value: LiquidValue): Plain {
    if (value.form === 'plain') return value;
    const isTest = liquidTypeOf(value) === 'boolean';
    const name = this.name(isTest ? 'holds' : 'value');
    this.assign(name, value);
    return plainValue(name, isTest ? BOOLEAN : { type: liquidTypeOf(value) });
  }

  private code(value: LiquidValue): string {
    if (value.form === 'choice') return this.plain(value).code;
    if (value.form !== 'not') return value.code;
    return `not ${value.of.form === 'test' && !value.of.joiner ? value.of.code : this.plain(value.of).code}`;
  }

  filter(value: LiquidValue, name: string, parameters: LiquidValue[] = [], schema?: SchemaObject): LiquidValue {
    const start = value.form === 'filtered' ? value.code : this.plain(value).code;
    const list = parameters.map((parameter) => this.plain(parameter).code).join(', ');
    return { form: 'filtered', code: `${start} | ${name}${list && `: ${list}`}`, schema };
  }

  compare(left: LiquidValue, operator: string, right: LiquidValue): Test {
    return predicate(`${this.plain(left).code} ${operator} ${this.plain(right).code}`);
  }

  join(joiner: 'and' | 'or', sides: Test[]): Test {
    const isMixed = (side: Test) => side.form === 'test' && side.joiner && side.joiner !== joiner;
    return predicate(
      sides.map((side) => this.code(isMixed(side) ? this.plain(side) : side)).join(` ${joiner} `),
      joiner,
    );
  }

  truth(value: LiquidValue, truth: Truthiness): Test {
    return value.form === 'test' || value.form === 'not' ? value : truthinessOf(this.plain(value), truth);
  }

  output(value: LiquidValue): void {
    if (value.form === 'choice') {
      const isNil = value.no.form === 'plain' && value.no.code === 'nil';
      this.when(value.test, () => this.output(value.yes), isNil ? undefined : () => this.output(value.no));
    } else this.add({ kind: 'output', code: `{{ ${this.code(value)} }}`, depth: this.depth });
  }
}
