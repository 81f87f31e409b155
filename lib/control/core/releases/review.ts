import { announceChange } from '@/lib/adapters/database/changes';
import type { Transaction } from '@/lib/adapters/database/client';
import type { Release } from '@/lib/adapters/database/generated/client';
import type { Context } from '@/lib/control/base/operation';
import { qualityOfBundle } from '@/lib/control/core/quality/inspection';
import { fingerprint } from '@/lib/domain/fingerprint';
import { pinKey } from '@/lib/domain/release/changes';
import { type Plan, rolloutPlanOf } from '@/lib/domain/release/plan';
import type { Person, Review } from '@/lib/domain/release/review';
import { NO_RULING, type Ruling } from '@/lib/domain/release/ruling';
import type { Wording } from '@/lib/domain/wording';
import { loadLock } from '@/lib/serving/bundles/load';
import { hooksFor } from '@/lib/serving/platform/hooks';
import type { Services } from '@/lib/serving/platform/services';
import { withdrawnIn } from '@/lib/serving/releases/blocks';
import { authorsOf, changesOf, type ReleaseChange } from './contents';
import { liveWhen } from './live-then';
import { type SandboxStatus, sandboxStatus } from './sandbox-status';
import { changeRelease, findInState, findReachable, findRelease, releaseSubject } from './store';
import { successorOf } from './successor';

export type Reviewed = Review & {
  plan: Plan;
  baseline?: Release;
  changes: ReleaseChange[];
  run: SandboxStatus;
  motions: Ruling['motions'];
};

/** `waivers` is a digest of `waived`. */
type ReleaseQuality = {
  errors: Wording[];
  waivers: string | null;
  waived: { authorId: string; createdAt: Date }[];
};

/** The quality gate matters only in review, so later reads skip its cost. */
async function qualityOf(services: Services, { state, project, bundle }: Release): Promise<ReleaseQuality> {
  if (state !== 'review') return { errors: [], waivers: null, waived: [] };
  const { findings, digest, waivers } = await qualityOfBundle(services, project, {
    lock: await loadLock(services.db, project, bundle),
  });
  return {
    errors: findings.filter(({ severity }) => severity === 'block').map(({ message }) => message),
    waivers: digest,
    waived: waivers,
  };
}

async function membersOf(db: Transaction, project: string): Promise<Person[]> {
  const members = await db.member.findMany({
    where: { project },
    select: { userId: true, roles: true, user: { select: { name: true } } },
    orderBy: { createdAt: 'asc' },
  });
  return members.map(({ userId, roles, user }) => ({ id: userId, name: user.name, roles }));
}

/**
 * Routed prompts count too, or a route would be a way around the committee. Nor does an emergency release
 * make a prompt known, until its review has passed.
 */
async function newPrompts(db: Transaction, { project, environment, contents }: Release, baseline?: Release) {
  const known = new Set(baseline && (!baseline.emergency || baseline.ratifiedAt) ? baseline.contents.map(pinKey) : []);
  const served = {
    project,
    environment,
    startedAt: { not: null },
    OR: [{ emergency: null }, { ratifiedAt: { not: null } }],
  };
  const fresh: string[] = [];
  for (const { kind, id } of contents.filter((pin) => pin.kind === 'prompt' && !known.has(pinKey(pin)))) {
    const where = { ...served, contents: { array_contains: [{ kind, id }] } };
    if (!(await db.release.findFirst({ where, select: { id: true } }))) fresh.push(id);
  }
  return fresh;
}

/** What a release is compared with. Once it has started or been closed, that no longer moves. */
async function baselineOf(db: Transaction, release: Release) {
  const { project, state, terms, baselineId } = release;
  if (terms) return baselineId ? findRelease(db, project, baselineId) : undefined;
  if (state === 'review') return findInState(db, release, 'live');
  return liveWhen(db, release, { subject: releaseSubject(release), action: 'release.closed' });
}

/** Somebody who is removed and invited again starts afresh, without the signatures that the address gave before. */
async function signaturesOf(db: Transaction, { id, project, state }: Release) {
  const signatures = await db.signature.findMany({ where: { releaseId: id }, orderBy: { at: 'asc' } });
  if (state !== 'review' || !signatures.length) return signatures;
  const members = await db.member.findMany({ where: { project }, select: { userId: true, createdAt: true } });
  return signatures.filter(({ userId, at }) => !members.some((one) => one.userId === userId && one.createdAt > at));
}

/** Until it starts, a release is judged against what is live and required now. Afterwards, by its terms. */
async function readReview(db: Transaction, release: Release, quality: ReleaseQuality): Promise<Reviewed> {
  const { id, project, environment, bundle, terms } = release;
  const { policy } = terms ?? (await db.environment.findFirstOrThrow({ where: { project, id: environment } }));
  const baseline = await baselineOf(db, release);
  const plan = terms?.plan ?? rolloutPlanOf(policy, release.choice, !!baseline);
  const changes = await changesOf(db, release, baseline);
  const run = await sandboxStatus(db, id);
  const report = run.report?.fingerprint ?? null;
  const covered = { id, bundle, baseline: baseline?.id ?? null, report, waivers: quality.waivers, plan, policy };
  const [ruleOn] = hooksFor('ruleOnRelease');
  const { admitted, ...ruling } = (await ruleOn?.(db, release, baseline?.contents ?? [])) ?? NO_RULING;
  return {
    ...ruling,
    policy,
    plan,
    baseline,
    changes,
    run,
    qualityErrors: quality.errors,
    digest: terms?.digest ?? fingerprint('release', covered),
    members: await membersOf(db, project),
    authors: authorsOf(release, changes, quality.waived, baseline),
    signatures: await signaturesOf(db, release),
    sandbox: run.running ? 'running' : run.report ? 'finished' : 'none',
    flagged: run.report?.flagged ?? false,
    changesAsked: run.changesAsked,
    unadmitted: terms || admitted || release.admittedById ? [] : await newPrompts(db, release, baseline),
    withdrawn: (await withdrawnIn(db, project))(release),
    sameAsLive: baseline?.bundle === bundle,
    overtakenBy: release.state === 'review' ? await successorOf(db, release) : undefined,
  };
}

export const reviewOf = async (services: Services, release: Release) =>
  readReview(services.db, release, await qualityOf(services, release));

/** Runs a change that depends on the review, with nothing able to alter that review until it commits. */
export async function changeReviewed<Result>(
  context: Context,
  id: string,
  change: (tx: Transaction, release: Release, review: Reviewed) => Promise<Result>,
) {
  const quality = await qualityOf(context, await findReachable(context, id));
  return changeRelease(context, id, async (tx, release) => {
    // A change of roles also takes the counter, so it cannot slip in between the check and the change.
    await announceChange(tx);
    return change(tx, release, await readReview(tx, release, quality));
  });
}
