import type { Transaction } from '@/lib/adapters/database/client';
import { invalidPrompt, locateFindings } from '@/lib/domain/prompt/compile';
import type { PromptFinding } from '@/lib/domain/prompt/issues';
import type { Prompt } from '@/lib/domain/prompt/schema';
import { BUILT_IN_RANGE_IDS } from '@/lib/domain/prompt/sections/ratios';
import { unknownRatios } from '@/lib/domain/prompt/unknown-ratios';
import { appliesTo } from '@/lib/domain/ratio-definitions/catalog';
import { loadPrompt } from '@/lib/serving/bundles/versions';
import { readDefinitions } from '@/lib/serving/ratios/definitions';

const idleRange = (id: string): PromptFinding => ({
  path: ['ratios', id],
  onKey: true,
  message: {
    en: `The ratio "${id}" was removed, or does not count this prompt, so its range has no effect.`,
    zh: `比率“${id}”已被移除，或不统计此提示词，因此它的范围不起作用。`,
  },
});

/**
 * Refuses a range for a ratio that never existed, and warns of those that have no effect. A ratio that was removed, or
 * that the saved prompt names already, must not stop an edit of something else.
 */
export async function checkRanges(db: Transaction, project: string, source: string, prompt: Prompt) {
  const named = Object.keys(prompt.ratios ?? {}).filter((id) => !BUILT_IN_RANGE_IDS.includes(id));
  if (!named.length) return [];
  const own = await readDefinitions(db, project);
  const ever = await db.ratioDefinition.findMany({ where: { project }, select: { id: true }, distinct: ['id'] });
  const saved = await db.prompt.findFirst({ where: { project, id: prompt.id }, select: { fingerprint: true } });
  const kept = Object.keys((saved && (await loadPrompt(db, project, saved.fingerprint)).ratios) ?? {});
  const excused = new Set([...ever.map(({ id }) => id), ...kept]);
  const ratios = Object.fromEntries(named.filter((id) => !excused.has(id)).map((id) => [id, {}]));
  const faults = unknownRatios(
    { ratios },
    own.map(({ id }) => id),
  );
  if (faults.length) throw invalidPrompt(locateFindings(source, faults));
  return named.filter((id) => !own.some((one) => one.id === id && appliesTo(one, prompt.id))).map(idleRange);
}
