import { z } from 'zod';
import type { Context } from '@/lib/control/base/operation';
import { Moment } from '@/lib/control/base/paging';
import { notFound } from '@/lib/domain/problem';
import { FinalistComparison, Focus, VariantResult } from '@/lib/domain/variants/score';
import { traitsOf } from '@/lib/domain/variants/traits';

export const SearchSummary = z.object({
  id: z.string(),
  prompt: z.string(),
  revision: z.int().describe('The revision that the variants were made from'),
  goal: z.string(),
  focus: z.string().pipe(Focus),
  state: z.string().pipe(z.enum(['running', 'cancelled', 'finished'])),
  startedAt: Moment,
});

const Finalist = FinalistComparison.extend({
  traits: z.array(z.string()),
  source: z.string(),
  revision: z.int().nullable().describe('The revision that it became, once picked'),
});

export const SearchView = SearchSummary.extend({
  source: z.string(),
  done: z.int(),
  total: z.int(),
  failedRewrites: z.int().describe('The model failed, changed nothing, or lost a variable'),
  result: VariantResult.extend({ finalists: z.array(Finalist) }).nullable(),
});

export async function findSearch({ db, project }: Context, id: string) {
  const search = await db.variantSearch.findFirst({ where: { id, project }, omit: { cases: true } });
  if (!search) throw notFound({ en: 'search for variants', zh: '变体记录' }, id);
  return search;
}

export async function viewSearch(context: Context, id: string): Promise<z.input<typeof SearchView>> {
  const { db, locale } = context;
  const search = await findSearch(context, id);
  const result: VariantResult | null = search.result && JSON.parse(search.result);
  const numbers = [0, ...(result?.finalists.map(({ number }) => number) ?? [])];
  const shown = await db.variant.findMany({ where: { searchId: id, number: { in: numbers } } });
  function detailsOf(wanted: number) {
    const { recipe, source, revision } = shown.find(({ number }) => number === wanted) as (typeof shown)[number];
    return { source: source ?? '', revision, traits: traitsOf(recipe).map((trait) => trait[locale]) };
  }
  return {
    ...search,
    source: detailsOf(0).source,
    done: result ? search.total : await db.variantTrial.count({ where: { searchId: id } }),
    failedRewrites: await db.variant.count({ where: { searchId: id, source: '' } }),
    result: result && { ...result, finalists: result.finalists.map((one) => ({ ...one, ...detailsOf(one.number) })) },
  };
}
