import { CelScalar, celEnv, celFunc, celMethod, listType } from '@bufbuild/cel';
import { LRUCache } from 'lru-cache';
import { PROMPT_LIMITS } from './limits';
import { compilePattern, type Pattern } from './pattern';

const { BOOL, DOUBLE, DYN, INT, STRING } = CelScalar;

const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  '_+_': (a, b) => a + b,
  '_-_': (a, b) => a - b,
  '_*_': (a, b) => a * b,
  '_/_': (a, b) => a / b,
  '_%_': (a, b) => a % b,
};

/** Every JSON number is a double and `1` is an int, so standard CEL would refuse `input.count + 1`. */
const mixedArithmetic = Object.entries(ARITHMETIC).flatMap(([name, apply]) => [
  celFunc(name, [DOUBLE, INT], DOUBLE, (a, b) => apply(a, Number(b))),
  celFunc(name, [INT, DOUBLE], DOUBLE, (a, b) => apply(Number(a), b)),
]);

const listContains = celMethod('contains', listType(DYN), [DYN], BOOL, function (wanted) {
  const plain = (value: unknown) => (typeof value === 'bigint' ? Number(value) : value);
  return [...this].some((item) => plain(item) === plain(wanted));
});

/** CEL's own makes an array of the characters to count them. */
const sizeOfText = celFunc('size', [STRING], INT, (text) =>
  BigInt(text.length - (text.match(/[\u{10000}-\u{10ffff}]/gu)?.length ?? 0)),
);

/** Wrapped around the test of every loop. */
export const STEP_FUNCTION = 'reins_step';

/** The functions of one condition, with the steps that its loops have taken and the patterns that it has met. */
export function createCelEnvironment() {
  const used = { steps: 0 };
  const step = celFunc(STEP_FUNCTION, [BOOL], BOOL, (goOn) => {
    if (++used.steps > PROMPT_LIMITS.conditionSteps)
      throw new Error(`it took more than ${PROMPT_LIMITS.conditionSteps} steps`);
    return goOn;
  });
  // Bounded by `maxSize`, since `max` would allocate every slot for every condition.
  const patterns = new LRUCache<string, Pattern>({
    maxSize: 500,
    sizeCalculation: () => 1,
    memoMethod: compilePattern,
  });
  const re2 = { compile: (source: string) => patterns.memo(source) };
  return { used, environment: celEnv({ funcs: [...mixedArithmetic, listContains, sizeOfText, step], re2 }) };
}
