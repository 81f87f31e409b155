import { CORPUS_LIMITS } from '@/lib/domain/corpus/limits';
import { brokenRow, unreadableFile } from '@/lib/domain/corpus/sheet';
import { jsonSizeFault } from '@/lib/domain/json';

/** Lines that hold only a `//` comment become empty, so that the others keep their numbers. */
export const withoutComments = (text: string) => text.replace(/(?<=^|\n)[ \t]*\/\/[^\n]*/g, '');

/** By the content, since files are often misnamed. */
export const isJsonLines = (text: string) => /^\s*(?:[{[][^\n]*[}\]][^\S\n]*\n\s*[^\s,\]}]|\{[^\n]+\n\{)/.test(text);

const TOKENS = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|-?Infinity|NaN|-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?|,(?=\s*[\]}])/g;

/**
 * JSON.parse would turn 19.90 into 19.9 and round an order number, so such numbers travel as text behind a NUL.
 * Also forgives a comma before a closing bracket, and the NaN that Python writes for an empty cell.
 */
function prepare(text: string): string {
  return text.replace(TOKENS, (token) => {
    if (token[0] === '"') return token;
    if (token === ',' || token === 'NaN') return token === ',' ? '' : 'null';
    return token.endsWith('y') || String(Number(token)) !== token ? `"\\u0000${token}"` : token;
  });
}

/** V8 gives a position, or else quotes the ten characters on each side of the fault. */
function faultPosition(message: string, text: string): number {
  const [, position] = /at position (\d+)/.exec(message) ?? [];
  const [, token = '', cut, excerpt] = /token '(.)', (\.\.\.)?"(.*)"(?:\.\.\.)? is not valid/s.exec(message) ?? [];
  if (excerpt) return text.indexOf(excerpt) + (cut ? 10 : excerpt.indexOf(token));
  return Number(position ?? text.trimEnd().length);
}

/** Call it on a whole file, before any of it is parsed. */
export function checkJsonSize(text: string) {
  const excess = jsonSizeFault(text, CORPUS_LIMITS.valuesInFile);
  if (excess) throw unreadableFile(excess.cause);
}

/** `firstLine` is where this text starts in its file. */
export function parseLenientJson(text: string, firstLine: number): unknown {
  const prepared = prepare(text);
  try {
    return JSON.parse(prepared);
  } catch (error) {
    const { message } = error as SyntaxError;
    const line = firstLine + prepared.slice(0, faultPosition(message, prepared)).split('\n').length - 1;
    const reason = message.replace(/( in JSON)? at position.*|(?<=token '.'), .*/s, '').toWellFormed();
    throw brokenRow('', line, { en: `it is not valid JSON (${reason})`, zh: `不是有效的 JSON（${reason}）` });
  }
}

/** A value from `parseLenientJson` as a cell, its numbers as they were written. */
export function cellText(value: unknown): string {
  if (typeof value === 'string') return value.replace(/^\0(?=-?(\d|Infinity))/, '');
  return value == null ? '' : JSON.stringify(value).replace(/"\\u0000([-+.\w]+)"/g, '$1');
}
