import type { Transaction } from '@/lib/adapters/database/client';
import type { Release as Row } from '@/lib/adapters/database/generated/client';
import { requireEnvironment } from '@/lib/control/base/access/authorize';
import type { Context } from '@/lib/control/base/operation';
import { notFound } from '@/lib/domain/problem';
import type { Share } from '@/lib/domain/release/assignment';
import type { Pin } from '@/lib/domain/release/changes';
import type { Decision } from '@/lib/domain/release/decide';
import type { Choice, Plan } from '@/lib/domain/release/plan';
import type { Policy } from '@/lib/domain/release/policy';
import type { State } from '@/lib/domain/release/state';
import type { Watch } from '@/lib/domain/release/watch';
import type { Wording } from '@/lib/domain/wording';

/** What was agreed when a release started. Later changes of policy or of live do not touch it. */
export type Terms = {
  digest: string;
  policy: Policy;
  plan: Plan;
  watch: Watch;
  /** The fingerprints that it brought in. */
  changed: string[];
};

type Verdict = { do: Decision['do'] | 'alarm'; explanation: Wording };
type Typed = {
  verdict: Verdict | null;
  state: State;
  contents: Pin[];
  choice: Choice | null;
  terms: Terms | null;
  shares: Share[];
};
export type Release = Omit<Row, keyof Typed> & Typed;
export type Started = Release & { terms: Terms; startedAt: Date };
export const typed = (row: Row) => row as unknown as Release;

/** One prompt in one environment. */
export type Line = Pick<Release, 'project' | 'environment' | 'prompt'>;
export const lineOf = ({ project, environment, prompt }: Line): Line => ({ project, environment, prompt });

export async function findRelease(db: Transaction, project: string, id: string): Promise<Release> {
  const row = await db.release.findFirst({ where: { id, project } });
  if (!row) throw notFound({ en: 'release', zh: '发布' }, id);
  return typed(row);
}

/** A deploy key reaches only the releases of its own environment. */
export async function findReachable(context: Context, id: string): Promise<Release> {
  const release = await findRelease(context.db, context.project, id);
  await requireEnvironment(context, release.environment);
  return release;
}

export async function findInState(db: Transaction, line: Line, state: 'live' | 'canary') {
  const row = await db.release.findFirst({ where: { ...lineOf(line), state } });
  return row ? typed(row) : undefined;
}

/** Everything that changes a release or a policy takes turns on this lock. Returns the policy as it then is. */
export async function lockEnvironment(tx: Transaction, { project, environment }: Omit<Line, 'prompt'>) {
  const [locked] = await tx.$queryRaw<{ policy: Policy }[]>`
    SELECT policy FROM "Environment" WHERE project = ${project} AND id = ${environment} FOR NO KEY UPDATE`;
  if (!locked) throw notFound({ en: 'environment', zh: '环境' }, environment);
  return locked.policy;
}

/** Always in this order, so that two callers cannot deadlock. */
export async function lockEnvironments(tx: Transaction, project: string) {
  await tx.$queryRaw`SELECT id FROM "Environment" WHERE project = ${project} ORDER BY id FOR NO KEY UPDATE`;
}

/** Runs a caller's change on the release as it is once the lock is held. */
export async function changeRelease<Result>(
  context: Context,
  id: string,
  change: (tx: Transaction, release: Release) => Promise<Result>,
): Promise<Result> {
  const seen = await findReachable(context, id);
  return context.db.$transaction(async (tx) => {
    await lockEnvironment(tx, seen);
    return change(tx, await findRelease(tx, context.project, id));
  });
}

export const subjectOf = ({ id }: { id: string }) => `release:${id}`;
