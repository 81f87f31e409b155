import { parse } from '@bufbuild/cel';
import { PROMPT_LIMITS } from './limits';
import { SourceError } from './source-error';

export type Expression = ReturnType<typeof parse>['expr'];

const STRING = String.raw`[rR](?:"[^"]*"|'[^']*')|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'`;
const WORD = String.raw`[\p{L}_][\p{L}\p{N}\p{M}_]*`;
const OPERAND = String.raw`${STRING}|-?\d+(?:\.\d+)?|${WORD}(?:\.${WORD}|\[[^\]]*\]|\([^()]*\))*`;
const INFIX = new RegExp(
  String.raw`${STRING}|(?<![.\s])\s+(contains|startsWith|endsWith|matches)(?:\s+(${OPERAND})|\s*(?=\()|(${STRING}))`,
  'gu',
);
const WORDS = new RegExp(String.raw`${STRING}|\.?${WORD}`, 'gu');
const STRINGS = new RegExp(STRING, 'gu');
const OPERATORS = new Map([
  ['and', '&&'],
  ['or', '||'],
]);

/** Every expression in the tree, parents first. */
export function* walk(expression: Expression | undefined): Generator<Expression> {
  if (!expression) return;
  yield expression;
  for (const child of childrenOf(expression)) yield* walk(child);
}

function childrenOf({ exprKind: kind }: Expression): (Expression | undefined)[] {
  switch (kind.case) {
    case 'selectExpr':
      return [kind.value.operand];
    case 'callExpr':
      return [kind.value.target, ...kind.value.args];
    case 'listExpr':
      return kind.value.elements;
    case 'structExpr':
      return kind.value.entries.flatMap(({ keyKind, value }) => [
        keyKind.case === 'mapKey' ? keyKind.value : undefined,
        value,
      ]);
    case 'comprehensionExpr':
      return [kind.value.iterRange, kind.value.loopStep, kind.value.result];
    default:
      return [];
  }
}

function checkSize(source: string) {
  const { conditionCharacters, conditionNesting } = PROMPT_LIMITS;
  let [depth, deepest] = [0, 0];
  for (const character of source.slice(0, conditionCharacters).replace(STRINGS, '')) {
    if ('([{'.includes(character)) deepest = Math.max(deepest, ++depth);
    else if (')]}'.includes(character)) depth--;
  }
  if (source.length <= conditionCharacters && deepest <= conditionNesting) return;
  throw new SourceError({
    en: `A condition holds at most ${conditionCharacters} characters and ${conditionNesting} levels of brackets.`,
    zh: `一个条件最多 ${conditionCharacters} 个字符，括号最多嵌套 ${conditionNesting} 层。`,
  });
}

function unreadable(source: string, error: unknown): SourceError {
  const at = (error as { location?: { start: { offset: number } } }).location?.start.offset ?? 0;
  const offset = Math.min(at, source.length - 1);
  const near = source.slice(offset, offset + 20).trim();
  return new SourceError(
    {
      en: `This condition cannot be read near "${near}". Write it like input.shop == 'outlet' && facts.total > 100.`,
      zh: `条件在“${near}”附近有误。请参照 input.shop == 'outlet' && facts.total > 100 的写法，并使用英文引号和括号。`,
    },
    offset,
  );
}

/** CEL, and what people write besides: `a contains 'x'`, `and`, `or`, and names in any script. */
export function parseCondition(source: string): Expression {
  checkSize(source);
  const names = new Map<string, string>();
  const standard = source
    .replace(INFIX, (text, method?: string, spaced?: string, tight?: string) => {
      const operand = spaced ?? tight;
      return method ? `.${method}${operand ? `(${operand})` : ''}` : text;
    })
    .replace(WORDS, (text) => {
      if (/["']/.test(text) || /^[\w.]+$/.test(text)) return OPERATORS.get(text) ?? text;
      const name = text.replace('.', '');
      const standIn = `_${names.size}_`;
      names.set(standIn, name);
      return text.replace(name, standIn);
    });
  try {
    const { expr } = parse(standard);
    for (const { exprKind: kind } of walk(expr)) {
      if (kind.case === 'selectExpr') kind.value.field = names.get(kind.value.field) ?? kind.value.field;
      if (kind.case === 'identExpr') kind.value.name = names.get(kind.value.name) ?? kind.value.name;
      if (kind.case === 'comprehensionExpr') kind.value.iterVar = names.get(kind.value.iterVar) ?? kind.value.iterVar;
    }
    return expr;
  } catch (error) {
    throw unreadable(source, error);
  }
}
