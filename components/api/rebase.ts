import { createContext, useState } from 'react';
import type { FieldClash, MergeChoice } from '@/lib/domain/merge/fields';
import { ApiError } from './request';

type Fields = Record<string, unknown>;

/** How a form's fields are merged with a colleague's, and named when they clash. */
export type MergeOptions = {
  /** What the form calls each field, by its key. A screen's messages often serve as they are. */
  labels?: Fields;
  /** Words for a value that is stored as an id or in another unit. */
  show?(value: unknown): string | undefined;
  prose?: string[];
};

export type ClashQuestion = MergeOptions & {
  clashes: FieldClash[];
  /** Fields such as a secret, which the save replaces though they cannot be compared. */
  unseen: string[];
  /** What else the colleague changed. It is listed when something unseen may depend on it. */
  others: Fields;
};

/** Answers with a choice for each clash, or with nothing if the person goes back to the form. */
export type ClashAsker = (question: ClashQuestion) => Promise<MergeChoice[] | undefined>;
export const AskAboutClashes = createContext<ClashAsker>(async () => undefined);

/** The state that a form started from: it follows what is saved until the editing begins. */
export function useBase<Saved>(saved: Saved, isEditing = true): Saved {
  const [start, setStart] = useState({ saved, isEditing });
  if (start.isEditing !== isEditing) setStart({ saved, isEditing });
  return isEditing && start.isEditing ? start.saved : saved;
}

const pick = (fields: Fields, keys: string[]) => Object.fromEntries(keys.map((key) => [key, fields[key]]));

/** JSON would drop a field that is not set, and with it the claim that it was not. */
const spelledOut = (base: Fields) => Object.fromEntries(Object.keys(base).map((key) => [key, base[key] ?? null]));

/** The same save, on top of what is stored now. */
async function rebase(
  route: string,
  { base, ...input }: Fields,
  current: Fields,
  merging: MergeOptions,
  ask: ClashAsker,
) {
  const { isSameValue, mergeFormFields } = await import('@/lib/domain/merge/fields');
  const before = base as Fields;
  const keys = Object.keys(input).filter((key) => key in before);
  const sides = { base: pick(before, keys), mine: pick(input, keys), theirs: pick(current, keys) };
  const clashes: FieldClash[] = [];
  function collect(clash: FieldClash): MergeChoice {
    clashes.push(clash);
    return 'mine';
  }
  mergeFormFields(sides, { ...merging, choose: collect });

  const unseen = Object.keys(input).filter((key) => input[key] && !(key in before) && !route.includes(`{${key}}`));
  const changed = keys.filter((key) => !isSameValue(before[key], current[key]));
  const others = unseen.length ? changed.filter((key) => !clashes.some(({ path }) => path[0] === key)) : [];
  const isPlain = !clashes.length && !unseen.length;
  const choices = isPlain ? [] : await ask({ ...merging, clashes, unseen, others: pick(current, others) });
  if (!choices) return;
  const merged = mergeFormFields(sides, { ...merging, choose: () => choices.shift() ?? 'mine' }) as Fields;
  return { ...input, ...merged, base: pick(current, Object.keys(before)) };
}

/** Sends a write. If it names its `base` and a colleague has saved since, both people's changes are kept. */
export async function sendRebasing<Output>(
  send: (input: Fields) => Promise<Output>,
  { route, input, merging, ask }: { route: string; input: Fields; merging: MergeOptions; ask: ClashAsker },
): Promise<Output> {
  const { base } = input;
  if (typeof base !== 'object' || !base) return send(input);
  try {
    return await send({ ...input, base: spelledOut(base as Fields) });
  } catch (error) {
    if (!(error instanceof ApiError) || error.problem.code !== 'stale_base') throw error;
    const rebased = await rebase(route, input, error.problem.values?.current as Fields, merging, ask);
    if (!rebased) throw error;
    return sendRebasing(send, { route, input: rebased, merging, ask });
  }
}
