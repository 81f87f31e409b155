import { z } from 'zod';
import { audit } from '@/lib/control/base/audit/audit';
import { ById } from '@/lib/control/base/fields';
import { operation } from '@/lib/control/base/operation';
import { listOf, pageOf, paging, rowsAfter } from '@/lib/control/base/paging';
import { lockPrompt, savePrompt } from '@/lib/control/core/prompts/save';
import { Estimate, estimate, gradeUsage, usualUsage } from '@/lib/control/core/sandbox/estimate';
import { releasedLease } from '@/lib/control/core/sandbox/resumable';
import { Name } from '@/lib/domain/name';
import { notFound, Problem } from '@/lib/domain/problem';
import { judgeOf } from '@/lib/domain/sandbox/grade';
import { Focus } from '@/lib/domain/variants/score';
import { answersNeeded } from '@/lib/domain/variants/split';
import { storeVersion } from '@/lib/serving/bundles/versions';
import { planSearch, SearchOptions } from './plan';
import { runVariantSearch } from './search';
import { findSearch, SearchSummary, SearchView, viewSearch } from './view';

export const estimateVariants = operation({
  name: 'variants.estimate',
  summary: 'About what a search for variants would cost',
  route: 'GET /prompts/{id}/variants/estimate',
  permission: 'prompt:write',
  input: SearchOptions,
  output: Estimate.extend({ variants: z.int(), rewrites: z.int(), screeningCases: z.int(), heldBack: z.int() }),
  async handler(wanted, context) {
    const { project } = context;
    const { bundle, split, recipes } = await planSearch(context, wanted);
    const [variants, model] = [recipes.length, bundle.prompt.model.use];
    const rewrites = recipes.filter(({ rewrite }) => rewrite !== undefined).length;
    const usage = await usualUsage(context, { project }, bundle, split.questions);
    const judge = judgeOf(bundle.prompt);
    const grades = judge ? answersNeeded(split, variants, ({ graded }) => graded) : 0;
    const figures = await estimate(context, project, [
      { model, count: answersNeeded(split, variants), usage },
      { model, count: rewrites, usage: { input: usage.input, output: usage.input } },
      { model: judge ?? model, count: grades, usage: gradeUsage(usage) },
    ]);
    const heldBack = split.questions.length - split.screening;
    return { ...figures, variants, rewrites, screeningCases: split.screening, heldBack };
  },
});

export const startVariants = operation({
  name: 'variants.start',
  summary: 'Make variants of the saved prompt from a goal, screen them, and score the best on cases held back',
  route: 'POST /prompts/{id}/variants',
  permission: 'prompt:write',
  input: SearchOptions.extend({
    goal: z.string().trim().min(1).max(300),
    focus: Focus.default('accuracy').describe('What counts most in the ranking'),
  }),
  output: SearchView,
  status: 202,
  async handler({ goal, focus, ...wanted }, context) {
    const { db, project, actor } = context;
    const prompt = wanted.id;
    const { revision, bundle, split, recipes } = await planSearch(context, wanted);
    const { id } = await db.$transaction(async (tx) => {
      await lockPrompt(tx, project, prompt);
      if (await tx.variantSearch.count({ where: { project, prompt, state: 'running' } })) {
        throw new Problem(409, 'already_running', {
          cause: { en: 'Variants of this prompt are being tried already.', zh: '此提示词的变体正在测试中。' },
          fix: { en: 'Wait for that search, or cancel it.', zh: '请等它完成，或先取消。' },
        });
      }
      const { source } = await tx.promptRevision.findFirstOrThrow({ where: { project, prompt, number: revision } });
      await storeVersion(tx, project, 'bundle', bundle.fingerprint, bundle.lock);
      const variants = [
        { number: 0, recipe: {}, source },
        ...recipes.map((recipe, at) => ({ number: at + 1, recipe })),
      ];
      const search = await tx.variantSearch.create({
        data: {
          ...{ project, prompt, revision, goal, focus, bundle: bundle.fingerprint, authorId: actor.userId },
          total: answersNeeded(split, recipes.length),
          cases: JSON.stringify(split),
          variants: { createMany: { data: variants } },
        },
      });
      const after = { search: search.id, revision, variants: recipes.length };
      await audit(tx, context, { action: 'prompt.variants_started', subject: `prompt:${prompt}`, after });
      return search;
    });
    await context.enqueue(runVariantSearch, { id });
    return viewSearch(context, id);
  },
});

export const listVariantSearches = operation({
  name: 'variants.list',
  summary: "A prompt's searches for variants, newest first",
  route: 'GET /prompts/{id}/variants',
  permission: 'project:read',
  input: z.object({ id: Name, ...paging }),
  output: listOf(SearchSummary),
  async handler({ id: prompt, limit, cursor }, { db, project }) {
    const found = await db.variantSearch.findMany({
      where: { project, prompt },
      omit: { cases: true, result: true },
      orderBy: [{ startedAt: 'desc' }, { id: 'asc' }],
      ...rowsAfter(cursor, limit),
    });
    return pageOf(found, limit, ({ id }) => id);
  },
});

export const getVariantSearch = operation({
  name: 'variants.get',
  summary: 'The progress of a search, and then its top ten with their gains and losses',
  route: 'GET /variants/{id}',
  permission: 'project:read',
  input: ById,
  output: SearchView,
  handler: ({ id }, context) => viewSearch(context, id),
});

export const cancelVariants = operation({
  name: 'variants.cancel',
  summary: 'Stop a search',
  route: 'POST /variants/{id}/cancel',
  permission: 'prompt:write',
  input: ById,
  output: SearchView,
  async handler({ id }, context) {
    const subject = `prompt:${(await findSearch(context, id)).prompt}`;
    await context.db.$transaction(async (tx) => {
      const data = { state: 'cancelled', ...releasedLease() };
      const { count } = await tx.variantSearch.updateMany({ where: { id, state: 'running' }, data });
      if (count) await audit(tx, context, { action: 'prompt.variants_cancelled', subject, after: { search: id } });
    });
    return viewSearch(context, id);
  },
});

export const pickVariant = operation({
  name: 'variants.pick',
  summary: 'Save a finalist as a new revision of the prompt. Nothing is released.',
  route: 'POST /variants/{id}/pick',
  permission: 'prompt:write',
  input: ById.extend({ number: z.int() }),
  output: z.object({ revision: z.int(), fingerprint: z.string() }),
  async handler({ id, number }, context) {
    const { db, project, locale } = context;
    const { prompt, revision, goal, result } = await viewSearch(context, id);
    const finalists = result?.finalists ?? [];
    const variant = finalists.find((finalist) => finalist.number === number);
    if (!variant) throw notFound({ en: 'finalist', zh: '入围的变体' }, String(number));
    const latest = (await db.prompt.findUnique({ where: { project_id: { project, id: prompt } } }))?.revision;
    // One pick may replace another, but never what somebody has written since.
    if (latest !== revision && !finalists.some((finalist) => finalist.revision === latest)) {
      throw new Problem(409, 'stale_revision', {
        cause: {
          en: `These variants were made from revision ${revision}, and the prompt has been edited since.`,
          zh: `这些变体基于修订 ${revision}，而提示词之后又被修改过。`,
        },
        fix: {
          en: 'Make new variants, or copy the change into the editor.',
          zh: '请重新生成变体，或把改动手动抄到编辑器里。',
        },
      });
    }
    const note = {
      en: `Variant ${number} of revision ${revision}, for the goal: ${goal}`,
      zh: `修订 ${revision} 的变体 ${number}，目标：${goal}`,
    }[locale];
    const saved = await savePrompt(context, { id: prompt, source: variant.source, base: latest, note });
    await db.variant.update({
      where: { searchId_number: { searchId: id, number } },
      data: { revision: saved.revision },
    });
    return saved;
  },
});
