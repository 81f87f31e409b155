import type { Transaction } from '@/lib/adapters/database/client';
import type { Release } from '@/lib/adapters/database/generated/client';
import type { Context } from '@/lib/control/base/operation';
import type { Pin } from '@/lib/domain/release/changes';
import { hooksFor } from '@/lib/serving/platform/hooks';
import { inVoteWith, successorOf } from './successor';
import { type TransitionCause, transition } from './transition';

type By = Pick<Context, 'project' | 'actor'>;

/** Closes releases, and takes them off their ballots. The caller holds their environments' locks. */
export async function closeReleases(tx: Transaction, releases: Release[], cause: TransitionCause) {
  // All of them first, or one could win its vote on the way out.
  for (const release of releases) await transition(tx, release, { type: 'close' }, cause);
  for (const closed of hooksFor('releasesClosed')) await closed(tx, releases);
}

/** Closes the releases in review that hold something deleted. The caller holds the locks of all environments. */
export async function closeReleasesHolding(
  tx: Transaction,
  { project, actor }: By,
  { kind, id }: Pick<Pin, 'kind' | 'id'>,
) {
  const where = { project, state: 'review' as const, contents: { array_contains: [{ kind, id }] } };
  const explanation = { en: `"${id}" was deleted.`, zh: `“${id}”已被删除。` };
  await closeReleases(tx, await tx.release.findMany({ where }), { actor, explanation });
}

/** Content that is asked for again is the latest wish, so its overtaken release gives way to a new one. */
export async function closeIfOvertaken(tx: Transaction, { actor }: By, release: Release) {
  if (release.state !== 'review' || !(await successorOf(tx, release))) return false;
  if ((await inVoteWith(tx, release)).length) return false;
  const explanation = { en: 'Its content was opened again as a new release.', zh: '相同内容已重新发起为新的发布。' };
  await closeReleases(tx, [release], { actor, explanation });
  return true;
}
