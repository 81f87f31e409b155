import type { Database } from '@/lib/adapters/database/client';
import { definitionsFor, readFigures, type Selection } from '@/lib/control/core/ratios/figures';
import { findRatio } from '@/lib/control/core/ratios/known';
import { hasEmoji, WordList } from '@/lib/domain/detectors';
import type { Figures } from '@/lib/domain/metrics/tally';
import { compileCondition } from '@/lib/domain/prompt/languages/condition';
import { RATIOS } from '@/lib/domain/ratio/descriptions';
import { type KnownRatio, ratiosOf } from '@/lib/domain/ratio-definitions/catalog';
import type { RatioDefinition } from '@/lib/domain/ratio-definitions/definition';
import { DAY_MS } from '@/lib/domain/time';
import { levelOf, type Question, SAMPLED } from '@/lib/domain/triage/evidence';
import { SMOOTH_REDRAWS } from '@/lib/domain/triage/turn-layers';

export type AskedQuestion = Question & { definition?: RatioDefinition };

export const worstBy = <Item>(items: Item[], score: (item: Item) => number) =>
  items.toSorted((a, b) => score(b) - score(a))[0];

/**
 * When nobody says what moved: the largest share whose rise is harm, or else a stream that stutters. Own ratios come
 * last, since one may be high on an ordinary day.
 */
function worstSymptom(groups: Figures[], ratios: KnownRatio[]): string {
  const level = (symptom: string) => Math.max(0, ...groups.map((figures) => levelOf(figures, { symptom })));
  const shares = ratios.filter(({ alert, worse, kind }) => alert && worse === 'up' && kind !== 'score');
  const ids = shares.map(({ id }) => id);
  const share = worstBy([...ids.filter((id) => id in RATIOS), 'unsupported'], level) ?? 'emoji';
  if (level(share) > 0) return share;
  return level('redraws') > SMOOTH_REDRAWS ? 'redraws' : (worstBy(ids, level) ?? share);
}

function sourceOf({ words, in: place = 'reply', when }: RatioDefinition): Question['source'] {
  if (!words && !when) return 'other';
  const reads = when ? compileCondition(when).paths.map(([root]) => root) : [place];
  const readsOnly = (...names: string[]) => reads.every((name) => names.includes(name ?? ''));
  if (readsOnly('question', 'input', 'facts')) return 'caller';
  return readsOnly('reply', 'json', 'question') ? 'text' : 'other';
}

/** Where neither way is harm, the way that it went since the day before. */
async function directionOf(db: Database, selection: Selection, symptom: string) {
  const [now] = await readFigures(db, selection);
  const { from } = selection;
  const [before] = await readFigures(db, { ...selection, bundle: undefined, from: from - DAY_MS, to: from });
  return levelOf(now, { symptom }) < levelOf(before, { symptom }) ? 'down' : 'up';
}

/** `groups` are the selection's figures, and `given` is the ratio that the caller named. */
export async function questionOf(
  db: Database,
  selection: Selection,
  groups: Figures[],
  given?: string,
): Promise<AskedQuestion> {
  // One that does not watch this prompt is known all the same, and has nothing to explain.
  const definitions = await definitionsFor(db, { project: selection.project });
  const ratios = ratiosOf(definitions);
  const symptom = given ?? worstSymptom(groups, ratios);
  if (SAMPLED.some((id) => id === symptom)) return { symptom };
  const { worse } = findRatio(ratios, symptom, [...SAMPLED]);
  const definition = definitions.find(({ id }) => id === symptom);
  return {
    symptom,
    worse: worse === 'neither' ? await directionOf(db, selection, symptom) : worse,
    source: definition && sourceOf(definition),
    definition,
  };
}

/** What messages say, without their roles and the names of their fields. */
function textOf(value: unknown): string {
  if (typeof value === 'string') return value;
  const fields = Object.entries(value ?? {}).filter(([name]) => name !== 'role' && name !== 'type');
  return fields.map(([, inner]) => textOf(inner)).join(',');
}

/** Tells whether a prompt's messages have the symptom in them. There is none for what no text can have. */
export function searchOf({ symptom, source, definition }: AskedQuestion) {
  if (symptom === 'emoji') return (messages: unknown) => hasEmoji(textOf(messages));
  if (source !== 'text' || !definition?.words) return;
  const words = new WordList(definition.words);
  return (messages: unknown) => words.find(textOf(messages)).length > 0;
}
