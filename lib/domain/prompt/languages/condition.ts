import { type CelEnv, type CelInput, isCelError, parse, plan } from '@bufbuild/cel';
import { z } from 'zod';
import { createCelEnvironment, STEP_FUNCTION } from './cel-functions';
import { type Expression, parseCondition, walk } from './cel-syntax';
import { compilePattern } from './pattern';
import { compiling, SourceError } from './source-error';

/** A CEL expression. It holds only when it comes out as `true`: a missing value or a wrong type never passes. */
export type Condition = {
  source: string;
  /** The values that it reads, such as `['input', '城市']`. */
  paths: string[][];
  holds(scope: object): boolean;
  /** The same, with the reason when it could not be worked out, such as "field not found: city". */
  evaluate(scope: object): { holds: boolean; error?: string };
};

export const NOT_A_VERDICT = 'the result is neither true nor false';

/** As maps, because CEL takes an object with a key such as "constructor" for something else. */
function toCel(value: unknown): CelInput {
  if (typeof value !== 'object' || value === null) return (value ?? null) as CelInput;
  if (Array.isArray(value)) return value.map(toCel);
  const map = new Map<string, CelInput>();
  for (const [key, inner] of Object.entries(value)) if (inner !== undefined) map.set(key, toCel(inner));
  return map;
}

function textOf(expression: Expression | undefined): string | undefined {
  const constant = expression?.exprKind.case === 'constExpr' ? expression.exprKind.value.constantKind : undefined;
  return constant?.case === 'stringValue' ? constant.value : undefined;
}

function pathOf(expression: Expression | undefined): string[] | undefined {
  const kind = expression?.exprKind;
  const under = (parent?: Expression, name?: string) => (name === undefined ? undefined : pathOf(parent)?.concat(name));
  if (kind?.case === 'identExpr') return [kind.value.name];
  if (kind?.case === 'selectExpr') return under(kind.value.operand, kind.value.field);
  if (kind?.case === 'callExpr' && kind.value.function === '_[_]')
    return under(kind.value.args[0], textOf(kind.value.args[1]));
}

/** CEL itself would notice an unknown function or a broken pattern only when a customer reaches it. */
function checkCall(
  { function: name, args }: { function: string; args: Expression[] },
  source: string,
  environment: CelEnv,
) {
  if (/^[a-z]/i.test(name) && !environment.funcs.find(name)) {
    const wording = { en: `There is no function "${name}".`, zh: `没有名为“${name}”的函数。` };
    throw new SourceError(wording, Math.max(0, source.indexOf(name)));
  }
  const pattern = name === 'matches' ? textOf(args.at(-1)) : undefined;
  if (pattern !== undefined) compilePattern(pattern);
}

function counted(test: Expression | undefined): Expression {
  const { expr } = parse(`${STEP_FUNCTION}(true)`);
  if (test && expr.exprKind.case === 'callExpr') expr.exprKind.value.args = [test];
  return expr;
}

const own = (values: unknown, name: string): unknown =>
  typeof values === 'object' && values && Object.hasOwn(values, name) ? Reflect.get(values, name) : undefined;

/** CEL makes an Error for each missing value, and nobody reads its stack, which takes longer than all the rest. */
function withoutStacks<Result>(work: () => Result): Result {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return work();
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** A name that is not in the scope is a field of the input, as in `query contains 'x'`. */
export function compileCondition(source: string): Condition {
  const expression = parseCondition(source);
  const parts = [...walk(expression)];
  const { environment, used } = createCelEnvironment();
  const locals = new Set<string | undefined>();
  for (const { exprKind: kind } of parts) {
    if (kind.case === 'callExpr') checkCall(kind.value, source, environment);
    if (kind.case !== 'comprehensionExpr') continue;
    locals.add(kind.value.iterVar).add(kind.value.accuVar);
    kind.value.loopCondition = counted(kind.value.loopCondition);
  }
  const paths = parts.map(pathOf).filter((path): path is string[] => path !== undefined && !locals.has(path[0]));
  const roots = new Set(paths.map(([root = '']) => root));
  const run = plan(environment, expression);

  function evaluate(scope: object) {
    const bindings: Record<string, CelInput> = Object.create(null);
    for (const name of roots) {
      const value = own(Object.hasOwn(scope, name) ? scope : own(scope, 'input'), name);
      if (value !== undefined) bindings[name] = toCel(value);
    }
    used.steps = 0;
    const result = withoutStacks(() => run(bindings));
    if (typeof result === 'boolean') return { holds: result };
    return { holds: false, error: isCelError(result) ? result.message : NOT_A_VERDICT };
  }
  return { source, paths, evaluate, holds: (scope) => evaluate(scope).holds };
}

/** YAML reads a bare `true` as a boolean, and it is a fine condition. */
export const Condition = z
  .union([z.string().min(1), z.boolean()])
  .transform(compiling((source) => compileCondition(String(source))));
