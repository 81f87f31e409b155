import type { Database } from '@/lib/adapters/database/client';
import { type Counts, countChanges, diffRows, kindOfChange, type RowChange } from '@/lib/domain/corpus/diff';
import { findRows, readPages } from '@/lib/serving/corpora/page-store';
import { task } from '@/lib/serving/platform/background';
import type { Platform } from '@/lib/serving/platform/services';

/** Pages that two revisions share hold no change, so only the others are read. */
export function differingPages(from: string[], to: string[]) {
  const [earlier, later] = [new Set(from), new Set(to)];
  return { before: from.filter((key) => !later.has(key)), after: to.filter((key) => !earlier.has(key)) };
}

type Comparison = { project: string; from: string[]; to: string[]; only?: keyof Counts; skip: number; take: number };

export const compareCorpusPages = task({
  name: 'corpora.compare',
  async run({ project, from, to, only, skip, take }: Comparison, db) {
    const { before, after } = differingPages(from, to);
    const all = diffRows(await readPages(db, project, before), await readPages(db, project, after));
    const changes = only ? all.filter((change) => kindOfChange(change) === only) : all;
    return {
      counts: countChanges(all),
      changes: changes.slice(skip, skip + take),
      hasMore: changes.length > skip + take,
    };
  },
});

const FEW_PAGES = 12;

export async function comparePages({ db, offload }: Pick<Platform, 'db' | 'offload'>, comparison: Comparison) {
  const { before, after } = differingPages(comparison.from, comparison.to);
  if (before.length + after.length > FEW_PAGES) return offload(compareCorpusPages, comparison);
  return compareCorpusPages.run(comparison, db);
}

const REVISIONS_AT_ONCE = 50;

/** Each change to these rows after the revision `from` and up to `to`, the latest first. */
export async function* rowChangesBetween(
  db: Database,
  where: { project: string; corpus: string },
  ids: Set<string>,
  { from, to }: { from: number; to: number },
) {
  for (let top = to; top > from; top -= REVISIONS_AT_ONCE) {
    const bottom = Math.max(from, top - REVISIONS_AT_ONCE);
    const revisions = await db.corpusRevision.findMany({
      where: { ...where, number: { gte: bottom, lte: top } },
      orderBy: { number: 'desc' },
    });
    for (const [at, revision] of revisions.entries()) {
      if (revision.number === bottom) break;
      const { before, after } = differingPages(revisions[at + 1]?.pages ?? [], revision.pages);
      const find = (keys: string[]) => findRows(db, where.project, keys, ids);
      const changes: RowChange[] = diffRows(await find(before), await find(after));
      for (const change of changes) yield { ...change, revision };
    }
  }
}
