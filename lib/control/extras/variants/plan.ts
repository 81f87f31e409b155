import { z } from 'zod';
import type { Context } from '@/lib/control/base/operation';
import { draftBundle } from '@/lib/control/core/bundles/build';
import { caseSourcesOf } from '@/lib/control/core/sandbox/plan';
import { Name } from '@/lib/domain/name';
import { notFound, Problem } from '@/lib/domain/problem';
import { isLanguageModel } from '@/lib/domain/sandbox/grade';
import { casesOf } from '@/lib/domain/sandbox/question';
import { mainInstructionsOf, recipesFor } from '@/lib/domain/variants/recipes';
import { FEWEST_CASES, splitCases } from '@/lib/domain/variants/split';
import { loadVersion, PROMPT } from '@/lib/serving/bundles/versions';
import { readRows } from '@/lib/serving/corpora/rows';
import { task } from '@/lib/serving/platform/background';

export const SearchOptions = z.object({
  id: Name,
  count: z.coerce.number<number>().int().min(1).max(100).default(30).describe('The most variants to make'),
});

export const splitPromptCases = task({
  name: 'variants.split',
  async run({ project, cases, schema }: ReturnType<typeof caseSourcesOf> & { project: string }, db) {
    const { questions } = casesOf(cases ? await readRows(db, project, cases) : [], schema);
    return splitCases(questions.map((question) => ({ ...question, graded: !!question.checks.rubric })));
  },
});

const tooFewCases = (found: number) =>
  new Problem(409, 'too_few_cases', {
    cause: {
      en: `Variants need at least ${FEWEST_CASES} different cases, and this prompt has ${found}.`,
      zh: `生成变体至少需要 ${FEWEST_CASES} 个不同的测试用例，此提示词只有 ${found} 个。`,
    },
    fix: {
      en: 'Choose a corpus of cases for it, or add rows to the one that it has.',
      zh: '请为它选择测试用例语料，或在已有语料中添加用例。',
    },
  });

/** What a search of the prompt, as it is saved now, would try. */
export async function planSearch(context: Context, { id, count }: z.output<typeof SearchOptions>) {
  const { db, project } = context;
  const saved = await db.prompt.findUnique({ where: { project_id: { project, id } } });
  if (!saved) throw notFound(PROMPT, id);
  const version = await loadVersion(db, project, saved.fingerprint);
  const bundle = await draftBundle(context, project, version);
  const split = await context.offload(splitPromptCases, { project, ...caseSourcesOf(bundle) });
  if (split.questions.length < FEWEST_CASES) throw tooFewCases(split.questions.length);
  const canRewrite = isLanguageModel(bundle.prompt.model.use) && !!mainInstructionsOf(version.document);
  return { revision: saved.revision, bundle, split, recipes: recipesFor(bundle.prompt, count, canRewrite) };
}
