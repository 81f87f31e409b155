import { select, type Transaction } from '@/lib/adapters/database/client';
import type { Release } from '@/lib/adapters/database/generated/client';
import type { Serving, Share } from '@/lib/domain/release/assignment';

const SERVED = `SELECT id, project, environment, prompt, state, bundle, percent, salt, shares, choice, testers FROM "Release"
  WHERE state IN ('live', 'canary') OR (state = 'review' AND testers <> '{}') ORDER BY number`;

/** What every prompt serves. One query, so a promotion is never seen half done. */
export async function readServing(db: Transaction): Promise<Serving[]> {
  const releases = await select<Release>(db, SERVED);
  const all = new Map<string, Serving>();
  for (const { id, project, environment, prompt, state, bundle, percent, salt, shares, choice, testers } of releases) {
    const key = JSON.stringify([project, environment, prompt]);
    const serving: Serving = all.get(key) ?? { project, environment, prompt, pinned: new Map() };
    all.set(key, serving);
    const served = { release: id, bundle };
    if (state === 'live') serving.live = served;
    else for (const user of testers ?? []) serving.pinned.set(user, served);
    const by = (choice as { by?: 'conversation' } | null)?.by ?? 'user';
    if (state === 'canary') serving.canary = { ...served, percent, salt, shares: shares as Share[], by };
  }
  return [...all.values()];
}
