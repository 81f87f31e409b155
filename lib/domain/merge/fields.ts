import canonicalize from 'canonicalize';
import { isObject } from '../json';
import { mergeEdits } from './text';

/** One value as a form first showed it, as the form has it now, and as somebody else has saved it since. */
type Sides<Value = unknown> = { base: Value; mine: Value; theirs: Value };

export type MergeChoice = 'mine' | 'theirs' | 'both';
/** A field that two people changed differently. Only in prose can `both` stay. */
export type FieldClash = { path: string[]; mine: unknown; theirs: unknown; isProse: boolean };

type Options = {
  /** The fields that hold running text, which is merged line by line. */
  prose?: string[];
  choose(clash: FieldClash): MergeChoice;
};

/** Equal as JSON. Whatever is not set counts as off. */
export const isSameValue = (a: unknown, b: unknown) => canonicalize(a ?? false) === canonicalize(b ?? false);

const isNames = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === 'string');

const mergeNames = ({ base, mine, theirs }: Sides<string[]>) => [
  ...theirs.filter((name) => mine.includes(name) || !base.includes(name)),
  ...mine.filter((name) => !theirs.includes(name) && !base.includes(name)),
];

function mergeProse(texts: Sides<string>, path: string[], { choose }: Options) {
  const { clashes } = mergeEdits(texts, () => 'mine');
  const choices = clashes.map((sides) => choose({ path, ...sides, isProse: true }));
  return mergeEdits(texts, (clash) => choices[clash] as MergeChoice).text.replace(/\n$/, '');
}

/** Two people's changes to one form, as one. `choose` settles each clash, always in the same order. */
export function mergeFormFields({ base, mine, theirs }: Sides, options: Options, path: string[] = []): unknown {
  if (isSameValue(mine, base)) return theirs;
  if (isSameValue(theirs, base) || isSameValue(mine, theirs)) return mine;
  if (isObject(base) && isObject(mine) && isObject(theirs)) {
    const merged = (key: string) =>
      mergeFormFields({ base: base[key], mine: mine[key], theirs: theirs[key] }, options, [...path, key]);
    return Object.fromEntries(Object.keys({ ...mine, ...theirs }).map((key) => [key, merged(key)]));
  }
  if (isNames(base) && isNames(mine) && isNames(theirs)) return mergeNames({ base, mine, theirs });
  if (options.prose?.includes(path.join('.')))
    return mergeProse({ base: String(base), mine: String(mine), theirs: String(theirs) }, path, options);
  return options.choose({ path, mine, theirs, isProse: false }) === 'theirs' ? theirs : mine;
}
