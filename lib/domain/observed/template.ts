import type { Range } from './blocks';
import { charactersOf, namesIn, type Reading, readPrompt } from './reading';
import { findSlots } from './slots';
import { nameOfValue } from './variable-names';

/** A system prompt as its fixed text and its variables, in turn. It starts and ends with text, which may be empty. */
export type Part = string | { name: string };
export type Values = Record<string, string>;

/** A call's system prompt, and whose call it was. */
export type Sample = { text: string; user?: string | null };

const EDGE = 12;

/** The first place of `literal` that cuts no value in two, or else its first. */
function placeOf(text: string, literal: string, from: number, wholes: Range[]): number {
  const first = text.indexOf(literal, from);
  for (let at = first; at >= 0; ) {
    const cut = wholes.find(({ start, end }) => start <= at && at < end && at + literal.length <= end && start >= from);
    if (!cut) return at;
    at = text.indexOf(literal, cut.end);
  }
  return first;
}

function split(literals: string[], text: string, wholes: Range[], isExact: boolean): string[] | undefined {
  let from = 0;
  const values: string[] = [];
  for (const [index, literal] of literals.entries()) {
    const [head, tail] = isExact ? [literal, ''] : [literal.slice(0, EDGE), literal.slice(-EDGE)];
    const isLast = index === literals.length - 1 && (isExact || !literal);
    const at = index === 0 ? 0 : isLast ? text.length - head.length : placeOf(text, head, from, wholes);
    if (isExact && (at < from || !text.startsWith(head, at))) return;
    if (index) values.push(at < from ? '' : text.slice(from, at));
    const end = isExact
      ? at + head.length
      : text.indexOf(tail, Math.max(at, at + literal.length - 2 * EDGE)) + tail.length;
    from = Math.max(from, end);
  }
  return values;
}

/** The value in each slot. Where the text around them differs, they are found by its edges alone. */
function slotValues(literals: string[], reading: Reading): string[] {
  const { text, tokens } = reading;
  const names = namesIn(reading).filter(({ start }, at, all) => start >= (all[at - 1]?.end ?? 0));
  const wholes = [...tokens.filter(({ kind }) => kind), ...names.map((name) => charactersOf(reading, name))];
  return (
    split(literals, text, wholes, true) ?? split(literals, text, [], true) ?? split(literals, text, wholes, false) ?? []
  );
}

/** What an app would send as `reins.input` in place of this system prompt. */
export function valuesIn(parts: Part[], text: string): Values {
  const values = slotValues(
    parts.filter((part) => typeof part === 'string'),
    readPrompt(text),
  );
  const names = parts.flatMap((part) => (typeof part === 'string' ? [] : part.name));
  return Object.fromEntries(names.map((name) => [name, values[names.indexOf(name)] ?? '']));
}

/** The lines with which every one of these values ends, which are the app's own and no part of a passage. */
function sharedEnding(values: string[]): string {
  const [first = '', ...others] = new Set(values);
  if (!others.length || /^[[{]/.test(first)) return '';
  let start = first.length;
  for (let at = first.lastIndexOf('\n'); at > 0; at = first.lastIndexOf('\n', at - 1)) {
    if (!others.every((value) => value.endsWith(first.slice(at)))) break;
    start = at;
  }
  return first.slice(start);
}

/** The template behind some calls of one group. The latest comes first. */
export function deriveTemplate(samples: Sample[]): Part[] {
  const readings = [...new Set(samples.map(({ text }) => text))].map(readPrompt);
  // One whose values are not empty, since it shows where each stands among the spaces.
  const reference = readings.reduce((best, one) => (one.tokens.length > best.tokens.length ? one : best));
  const users = new Set(samples.flatMap(({ user }) => user ?? []));
  const slots = findSlots(
    reference,
    readings.filter((one) => one !== reference),
    users.size > 1,
  );
  const literals = [...slots, undefined].map((slot, at) => reference.text.slice(slots[at - 1]?.end ?? 0, slot?.start));
  const values = readings.map((reading) => slotValues(literals, reading));
  for (const at of slots.keys()) literals[at + 1] = sharedEnding(values.map((row) => row[at] ?? '')) + literals[at + 1];

  // A value that is filled in twice is one variable.
  const names = new Map<string, string>();
  return literals.flatMap((literal, at): Part[] => {
    if (at === slots.length) return [literal];
    const seen = values.map((row) => row[at] ?? '');
    const key = JSON.stringify(seen);
    const taken = [...names.values()];
    const base = nameOfValue(literal, seen);
    let name = names.get(key) ?? base;
    for (let count = 2; !names.has(key) && taken.includes(name); count++) name = `${base}_${count}`;
    names.set(key, name);
    return [literal, { name }];
  });
}

export const variablesIn = (parts: Part[]): string[] => [
  ...new Set(parts.flatMap((part) => (typeof part === 'string' ? [] : part.name))),
];
