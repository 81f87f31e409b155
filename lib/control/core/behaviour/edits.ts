import type { Database } from '@/lib/adapters/database/client';
import { differingPages } from '@/lib/control/core/bundles/compare-pages';
import type { Edits } from '@/lib/domain/behaviour';
import type { Row } from '@/lib/domain/corpus/row';
import { readPages } from '@/lib/serving/corpora/page-store';
import { readBundleTexts } from './bundle-texts';

/** The items that the other list lacks. */
function without<Item>(items: Item[], others: Item[], keyOf: (item: Item) => string): Item[] {
  const known = new Set(others.map(keyOf));
  return items.filter((item) => !known.has(keyOf(item)));
}

/** By content, since an import gives every row a new id. An answer that moved to another question is an edit. */
const cellsOnlyIn = (rows: Row[], others: Row[]) => [
  ...without(rows, others, ({ input }) => input).map(({ input }) => input),
  ...without(rows, others, ({ input, output }) => `${input}\0${output}`).map(({ output }) => output),
];

/** What one bundle took out of another and put in. Of a corpus, it reads only the pages that differ. */
export async function readEdits(db: Database, project: string, baseline: string, bundle: string): Promise<Edits> {
  const [live, candidate] = [await readBundleTexts(db, project, baseline), await readBundleTexts(db, project, bundle)];
  const linesOf = ({ prompts }: typeof live) => [...prompts.values()].flat();
  const pagesOf = ({ corpora }: typeof live) => [...corpora.values()].flatMap(({ pages }) => pages);
  const pages = differingPages(pagesOf(live), pagesOf(candidate));
  const [before, after] = [await readPages(db, project, pages.before), await readPages(db, project, pages.after)];
  return {
    removed: [...without(linesOf(live), linesOf(candidate), String), ...cellsOnlyIn(before, after)],
    added: [...without(linesOf(candidate), linesOf(live), String), ...cellsOnlyIn(after, before)],
  };
}
