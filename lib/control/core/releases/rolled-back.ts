import type { Database } from '@/lib/adapters/database/client';
import type { Release } from '@/lib/adapters/database/generated/client';
import { cachedTask } from '@/lib/control/base/cached-task';
import { differingPages } from '@/lib/control/core/bundles/compare-pages';
import { findPin, type Pin } from '@/lib/domain/release/changes';
import { type BeforeAndAfter, repeatsEdits } from '@/lib/domain/release/same-edits';
import { loadDocument } from '@/lib/serving/bundles/versions';
import { readPages } from '@/lib/serving/corpora/page-store';
import { task } from '@/lib/serving/platform/background';
import type { Platform } from '@/lib/serving/platform/services';
import type { ReleaseChange } from './contents';

type VersionChange = { from?: Pin; to: Pin };
type EditComparison = { project: string; earlier: VersionChange; later: VersionChange };

/** Of a corpus, only the pages that differ. */
async function readChange(db: Database, project: string, { from, to }: VersionChange): Promise<BeforeAndAfter> {
  if (to.kind === 'prompt')
    return {
      before: from ? await loadDocument(db, project, from.fingerprint) : {},
      after: await loadDocument(db, project, to.fingerprint),
    };
  const pagesOf = async ({ fingerprint }: Pin) =>
    (await db.corpusRevision.findFirst({ where: { project, corpus: to.id, fingerprint }, select: { pages: true } }))
      ?.pages ?? [];
  const { before, after } = differingPages(from ? await pagesOf(from) : [], await pagesOf(to));
  return { before: await readPages(db, project, before), after: await readPages(db, project, after) };
}

export const compareEdits = task({
  name: 'releases.compare-edits',
  run: async ({ project, earlier, later }: EditComparison, db) =>
    repeatsEdits(await readChange(db, project, earlier), await readChange(db, project, later)),
});

/** Versions never change, and a release's page asks every few seconds. */
const compareCached = cachedTask(compareEdits, 2000);

async function bringsBack(platform: Platform, comparison: EditComparison) {
  const { earlier, later } = comparison;
  if (earlier.to.fingerprint === later.to.fingerprint) return true;
  // What was new as a whole, like a plugin, has no edits to tell apart.
  if (!earlier.from || later.to.kind === 'plugin') return false;
  return compareCached(platform, comparison);
}

/** Finds, for each change, the latest release whose rolled-back edits it still holds. */
export async function rollbacksBefore(
  platform: Platform,
  { id, project, startedAt }: Release,
  changes: ReleaseChange[],
) {
  const { db } = platform;
  const rolledBack = await db.release.findMany({
    where: { project, state: 'rolled_back', id: { not: id }, ...(startedAt && { endedAt: { lt: startedAt } }) },
    select: { number: true, terms: true, contents: true, baselineId: true },
    orderBy: { number: 'desc' },
  });
  async function find({ from, to, edits }: ReleaseChange) {
    if (!to) return;
    const history = new Set([to, ...edits].map(({ fingerprint }) => fingerprint));
    for (const { number, terms, contents, baselineId } of rolledBack) {
      const pin = findPin(contents, to.kind, to.id);
      if (!pin || !history.has(pin.fingerprint) || !terms?.changed.includes(pin.fingerprint)) continue;
      const baseline = baselineId ? await db.release.findUnique({ where: { id: baselineId } }) : null;
      const earlier = { from: findPin(baseline?.contents, to.kind, to.id), to: pin };
      if (await bringsBack(platform, { project, earlier, later: { from, to } })) return number;
    }
  }
  const numbers = new Map<ReleaseChange, number | undefined>();
  for (const change of changes) numbers.set(change, await find(change));
  return (change: ReleaseChange) => numbers.get(change);
}
