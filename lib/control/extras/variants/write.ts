import type { Database } from '@/lib/adapters/database/client';
import type { VariantSearch } from '@/lib/adapters/database/generated/client';
import { DEFAULT_CONCURRENCY, type WorkSlice } from '@/lib/control/core/sandbox/resumable';
import type { Bundle } from '@/lib/domain/bundle/bundle';
import { link } from '@/lib/domain/bundle/link';
import { Problem } from '@/lib/domain/problem';
import { compilePrompt } from '@/lib/domain/prompt/compile';
import { mainInstructionsOf, readRewrite, rewriteMessages, variantOf } from '@/lib/domain/variants/recipes';
import type { Recipe } from '@/lib/domain/variants/traits';
import { sideSettings } from '@/lib/runtime/model/turn-models';
import { loadVersion } from '@/lib/serving/bundles/versions';
import { task } from '@/lib/serving/platform/background';
import type { Services } from '@/lib/serving/platform/services';

type Writing = { source: string; goal: string; recipe: Recipe; rewritten?: string };

export const writeVariant = task({
  name: 'variants.write',
  run: ({ source, goal, recipe, rewritten }: Writing) => variantOf(source, goal, recipe, rewritten),
});

/** Gives each variant its file. Variant 0 holds the file that they start from. */
export async function writeVariants(services: Services, search: VariantSearch, base: Bundle, slice: WorkSlice) {
  const { db, ports, offload } = services;
  const { id: searchId, project, goal } = search;
  const variants = await db.variant.findMany({ where: { searchId }, orderBy: { number: 'asc' } });
  const original = variants[0]?.source ?? '';
  const { document } = await loadVersion(db, project, base.lock.prompts[base.lock.prompt] as string);
  const instructions = mainInstructionsOf(document)?.text ?? '';

  async function rewrite(approach: number) {
    const messages = rewriteMessages(instructions, goal, approach);
    const call = { project, bundle: base.fingerprint, scenario: 'variants', simulated: true, signal: slice.signal };
    try {
      const settings = sideSettings(base.prompt, undefined);
      const { text } = await ports.models.call({ ...call, messages, parameters: {}, settings });
      return readRewrite(text, instructions);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
    }
  }

  const unwritten = variants.filter(({ source }) => source === null);
  return slice.each(unwritten, DEFAULT_CONCURRENCY, async ({ number, recipe }) => {
    const rewritten = recipe.rewrite === undefined ? undefined : await rewrite(recipe.rewrite);
    if (slice.signal.aborted) return;
    const failed = recipe.rewrite !== undefined && !rewritten;
    const source = failed ? '' : await offload(writeVariant, { source: original, goal, recipe, rewritten });
    await db.variant.update({ where: { searchId_number: { searchId, number } }, data: { source } });
  });
}

/** The bundle that the search began with, but for the variant's prompt: later edits to its corpora change nothing. */
export async function bundleOfVariant(db: Database, project: string, base: Bundle, source: string): Promise<Bundle> {
  const version = compilePrompt(source);
  const others = Object.entries(base.lock.prompts).filter(([id]) => id !== base.lock.prompt);
  const prompts = link([version, ...(await Promise.all(others.map(([, pin]) => loadVersion(db, project, pin))))]);
  const prompt = prompts.get(base.lock.prompt) as Bundle['prompt'];
  return { ...base, fingerprint: `${base.fingerprint}+${version.fingerprint}`, prompt, prompts };
}
