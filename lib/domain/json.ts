import { figure, type Wording } from './wording';

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function parseJson(text: string): unknown {
  // Most replies are prose, and a failed parse takes as long as twenty rules.
  if (!/^\s*(?:[[{"]|[-\d][\d.eE+-]*\s*$|(?:true|false|null)\s*$)/.test(text)) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Past some depth, JSON that parses can no longer be written out or checked. */
export function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (levels === 0) return true;
  for (const inner of Array.isArray(value) ? value : Object.values(value))
    if (nestsDeeperThan(inner, levels - 1)) return true;
  return false;
}

/** Every object, list and item in it. Check its depth first. */
export function countValues(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 1;
  let count = 1;
  for (const inner of Array.isArray(value) ? value : Object.values(value)) count += countValues(inner);
  return count;
}

/** Past some depth, JSON that parses can no longer be written out or checked. */
const DEEPEST = 64;

const [QUOTE, BACKSLASH, COMMA, SPACE] = [0x22, 0x5c, 0x2c, 0x20];
const isOpener = (code: number) => code === 0x5b || code === 0x7b;
const isCloser = (code: number) => code === 0x5d || code === 0x7d;

function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let before = end - 1;
    while (text.charCodeAt(before) === BACKSLASH) before--;
    if ((end - before) % 2) return end;
  }
  return text.length;
}

type Excess = { code: 'too_deep' | 'too_many_values'; cause: Wording };

const tooDeep: Excess = {
  code: 'too_deep',
  cause: { en: `The JSON nests more than ${DEEPEST} levels.`, zh: `JSON 嵌套超过 ${DEEPEST} 层。` },
};

const tooManyValues = (most: number): Excess => ({
  code: 'too_many_values',
  cause: { en: `The JSON holds more than ${figure(most)} values.`, zh: `JSON 中的值超过了 ${figure(most)} 个。` },
});

/** Ask before parsing: `{},` is three bytes of text and twenty times that in memory. Broken JSON is left to the parser. */
export function jsonSizeFault(text: string, mostValues: number): Excess | undefined {
  let [depth, values, previous] = [0, 1, 0];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code <= SPACE) continue;
    if (isCloser(code)) depth--;
    else if ((code === COMMA || isOpener(previous)) && ++values > mostValues) return tooManyValues(mostValues);
    if (code === QUOTE) at = endOfString(text, at);
    else if (isOpener(code) && ++depth > DEEPEST) return tooDeep;
    previous = code;
  }
}
