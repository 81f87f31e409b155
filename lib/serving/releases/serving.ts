import { select, type Transaction } from '@/lib/adapters/database/client';
import type { Release } from '@/lib/adapters/database/generated/client';
import type { Serving } from '@/lib/domain/release/assignment';
import { blocksOn } from './blocks';

const SERVED = `SELECT id, project, environment, prompt, state, bundle, percent, salt, shares, choice, testers,
  CASE state WHEN 'review' THEN contents END AS contents FROM "Release"
  WHERE state IN ('live', 'canary') OR (state = 'review' AND testers <> '{}') ORDER BY number`;

/** What every prompt serves. One query, so a promotion is never seen half done. */
export async function readServing(db: Transaction): Promise<Serving[]> {
  const releases = await select<Release>(db, SERVED);
  const inReview = releases.filter(({ state }) => state === 'review');
  const blocks = await blocksOn(db, inReview);
  const all = new Map<string, Serving>();
  for (const { id, project, environment, prompt, state, bundle, percent, salt, shares, choice, testers } of releases) {
    if (blocks.has(id)) continue;
    const key = JSON.stringify([project, environment, prompt]);
    const serving: Serving = all.get(key) ?? { project, environment, prompt, pinned: new Map() };
    all.set(key, serving);
    const served = { release: id, bundle };
    if (state === 'live') serving.live = served;
    else for (const user of testers ?? []) serving.pinned.set(user, served);
    const by = (choice as { by?: 'conversation' } | null)?.by ?? 'user';
    if (state === 'canary') serving.canary = { ...served, percent, salt, shares, by };
  }
  return [...all.values()];
}

/** Those of these releases that must not answer in place of a bundle that is still loading: rolled back, or blocked. */
export async function unfitAsFallback(db: Transaction, ids: string[]): Promise<Set<string>> {
  if (!ids.length) return new Set();
  const releases = await db.release.findMany({ where: { id: { in: ids } } });
  const blocks = await blocksOn(db, releases);
  return new Set(releases.filter(({ id, state }) => state === 'rolled_back' || blocks.has(id)).map(({ id }) => id));
}
