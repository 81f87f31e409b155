import { isTakenId } from '@/lib/domain/ratio/ids';
import { kindOf } from '@/lib/domain/ratio-definitions/catalog';
import type { DefinitionKind, RatioSettings, Worse } from '@/lib/domain/ratio-definitions/definition';
import { type PlainRule, readRule } from '@/lib/domain/ratio-definitions/plain-rule';
import type { Locale } from '@/lib/domain/wording';
import { withWords } from './split-words';

/** The form. It holds every kind's fields, so that a look at another kind loses nothing. */
export type Draft = Record<'when' | 'judge' | 'event' | 'score', string> & {
  name: NonNullable<RatioSettings['name']>;
  kind: DefinitionKind;
  words: string[];
  /** Words that are typed, and not yet in the list. They count too. */
  typed: string;
  in: 'reply' | 'question';
  /** The rows that write `when`. Without them it is edited as text. */
  rule?: PlainRule;
  prompts?: string[];
  /** Until it is chosen, it follows the kind. */
  worse?: Worse;
};
export type DraftProps = { draft: Draft; onChange(change: Partial<Draft>): void; error?: string | false };

export const EMPTY_RULE: PlainRule = { join: 'all', rows: [{ test: 'contains' }] };

export function draftOf(saved?: RatioSettings & { id: string }): Draft {
  const {
    words = [],
    in: place = 'reply',
    when = '',
    judge = '',
    event = '',
    score = '',
    prompts,
    worse,
  } = saved ?? {};
  const [name, kind] = saved ? [saved.name ?? saved.id, kindOf(saved)] : ['', 'words' as const];
  const rule = when ? readRule(when) : EMPTY_RULE;
  return { name, kind, words, typed: '', in: place, when, rule, judge, event, score, prompts, worse };
}

export const nameIn = (name: Draft['name'], locale: Locale) => (typeof name === 'string' ? name : name[locale]);

/** An event may be a sale or a complaint, and a wrong guess would roll back a good release. */
export const worseOf = ({ worse, kind }: Draft) =>
  worse ?? (kind === 'event' ? undefined : kind === 'score' ? 'down' : 'up');

export type Counted = Pick<RatioSettings, DefinitionKind | 'in'>;

/** What the draft counts, once it says so. */
export function countedBy(draft: Draft): Counted | undefined {
  if (draft.kind !== 'words') return draft[draft.kind].trim() ? { [draft.kind]: draft[draft.kind].trim() } : undefined;
  const words = withWords(draft.words, draft.typed);
  return words.length ? { words, in: draft.in === 'question' ? draft.in : undefined } : undefined;
}

/** An id that reads like the name, and that nothing has. */
export function freeIdFor(name: string, taken: string[]): string {
  const parts = name
    .normalize('NFKC')
    .toLowerCase()
    .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? ['ratio'];
  const stem = [...parts.join('-')].slice(0, 30).join('').replace(/-$/, '');
  for (let number = 1; ; number++) {
    const id = number > 1 ? `${stem}-${number}` : stem;
    if (!isTakenId(id) && id !== 'new' && !taken.includes(id)) return id;
  }
}
