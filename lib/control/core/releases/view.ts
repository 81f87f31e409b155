import type { z } from 'zod';
import type { Transaction } from '@/lib/adapters/database/client';
import type { Release } from '@/lib/adapters/database/generated/client';
import { peopleNamed } from '@/lib/control/base/access/people';
import type { Context } from '@/lib/control/base/operation';
import { requirementsOf } from '@/lib/control/base/providers/requirements';
import { readSetup } from '@/lib/control/base/providers/setup-gaps';
import { may } from '@/lib/domain/access/permissions';
import { fallbackOf } from '@/lib/domain/release/machine';
import { nextAfterAlert, nextInCanary, nextInReview, STEP_NAMES } from '@/lib/domain/release/next-step';
import { POST_RELEASE_WATCH_MS } from '@/lib/domain/release/post-release';
import { blockersOf, usefulRoles, validSignatures } from '@/lib/domain/release/review';
import type { Wording } from '@/lib/domain/wording';
import { blockOn } from '@/lib/serving/releases/blocks';
import { pinsBehind } from './behind';
import type { ReleaseChange } from './contents';
import { type Reviewed, reviewOf } from './review';
import { rollbacksBefore } from './rolled-back';
import { findInState, findRelease } from './store';
import { readDeployment } from './transition';
import type { ReleaseView } from './view-schema';
import { warningsOf } from './warnings';
import { watchWarnings } from './watch-warnings';

/** It is on its way, or something has gone wrong since it went live. */
export const isOpen = ({ state, verdict }: Release) =>
  state === 'review' || state === 'canary' || (state === 'live' && verdict?.do === 'alarm');

function nextStepOf(release: Release, review: Reviewed) {
  if (release.state === 'review') return nextInReview(review, blockersOf(review));
  if (release.state === 'live') return nextAfterAlert(review);
  return nextInCanary(
    review,
    release.paused || !release.percent || ['undecided', 'alarm'].includes(release.verdict?.do ?? ''),
  );
}

/** Where a release stands and what comes next, in the caller's language. The review is needed only if it is open. */
export function statusOfRelease({ actor, locale }: Context, release: Release, review?: Reviewed) {
  const { verdict } = release;
  const next = review && isOpen(release) ? nextStepOf(release, review) : null;
  return {
    verdict: verdict && { do: verdict.do, message: verdict.explanation[locale] },
    next: next && {
      ...next,
      message: STEP_NAMES[next.step][locale],
      mine: next.who.some(({ id }) => id === actor.userId),
    },
  };
}

function editsByAuthor({ edits }: ReleaseChange) {
  const authors = new Map<string, { edits: number; lastAt: Date }>();
  for (const { authorId, createdAt } of edits) {
    if (authorId) authors.set(authorId, { edits: (authors.get(authorId)?.edits ?? 0) + 1, lastAt: createdAt });
  }
  return [...authors];
}

export const viewChanges = (
  changes: ReleaseChange[],
  person: Awaited<ReturnType<typeof peopleNamed>>,
  rolledBackIn: (change: ReleaseChange) => number | undefined,
) =>
  changes.map((change) => ({
    ...change,
    from: change.from ?? null,
    to: change.to ?? null,
    authors: editsByAuthor(change).map(([author, edits]) => ({ ...person(author), ...edits })),
    rolledBackBefore: !!rolledBackIn(change),
  }));

async function returnsTo(db: Transaction, release: Release, { baseline }: Reviewed) {
  if (release.state === 'canary') return baseline;
  if (release.state !== 'live') return;
  return fallbackOf(await readDeployment(db, release, 'rollback'), release);
}

async function setupWarnings(context: Context, { state, project, environment, bundle }: Release) {
  if (state !== 'review' && state !== 'canary' && state !== 'live') return [];
  const [gapsOf, needs] = await Promise.all([readSetup(context), requirementsOf(context.db, project, bundle)]);
  return gapsOf(needs, environment).map(({ kind, message }) => ({
    code: kind === 'price' ? 'not_priced' : 'not_set_up',
    message,
  }));
}

export async function viewRelease(context: Context, id: string): Promise<z.input<typeof ReleaseView>> {
  const { db, project, actor, locale } = context;
  const release = await findRelease(db, project, id);
  const review = await reviewOf(context, release);
  const inReview = release.state === 'review';
  const { openedById, admittedById } = release;
  const signers = review.signatures.map(({ userId }) => userId);
  const person = await peopleNamed(db, [openedById, admittedById ?? openedById, ...review.authors, ...signers]);
  const rolledBackIn = await rollbacksBefore(context, release, review.changes);
  const outdated = inReview && (await pinsBehind(db, project, [release]))(release).length > 0;
  const block = release.state === 'live' ? await blockOn(db, release) : undefined;
  const valid = release.terms
    ? review.signatures.filter(({ digest }) => digest === review.digest)
    : validSignatures(review);
  const localized = ({ message, ...rest }: { code: string; message: Wording }) => ({
    ...rest,
    message: message[locale],
  });
  return {
    ...release,
    openedBy: person(openedById),
    ...statusOfRelease(context, release, review),
    watchedUntil: release.liveAt && release.nextLookAt && new Date(+release.liveAt + POST_RELEASE_WATCH_MS),
    digest: review.digest,
    blockers: inReview ? blockersOf(review).map(localized) : [],
    warnings: [
      ...(await setupWarnings(context, release)),
      ...warningsOf(release, review, { rolledBackIn, outdated, block }),
      ...(await watchWarnings(db, release, review.baseline)),
    ].map(localized),
    baseline: review.baseline ?? null,
    replaces: ((inReview || release.state === 'live') && (await findInState(db, release, 'canary'))) || null,
    overtakenBy: review.overtakenBy ?? null,
    returnsTo: (await returnsTo(db, release, review)) ?? null,
    changes: viewChanges(review.changes, person, rolledBackIn),
    authors: [...review.authors].map(person),
    signatures: review.signatures.map((signature) => ({
      ...signature,
      ...person(signature.userId),
      as: signature.role,
      valid: valid.includes(signature),
      isAuthor: review.authors.has(signature.userId),
    })),
    signAs: inReview && !actor.key ? usefulRoles(review, { ...actor, id: actor.userId }) : [],
    admittedBy: admittedById ? person(admittedById) : null,
    motions: review.motions,
    promotedFrom: release.promotedFromId ? await findRelease(db, project, release.promotedFromId) : null,
    policy: review.policy,
    justMe: review.policy.justMe === true,
    plan: review.plan,
    // Test accounts are ids of the caller's users.
    testers: may(actor, 'conversation:read') ? release.testers : [],
    sandbox: review.run,
  };
}
