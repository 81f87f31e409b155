import type { Transaction } from '@/lib/adapters/database/client';
import { notFound } from '@/lib/domain/problem';
import type { Policy } from '@/lib/domain/release/policy';

/** Everything that changes a release or a policy takes turns on this lock. Returns the policy as it then is. */
export async function lockEnvironment(
  tx: Transaction,
  { project, environment }: { project: string; environment: string },
) {
  const [locked] = await tx.$queryRaw<{ policy: Policy }[]>`
    SELECT policy FROM "Environment" WHERE project = ${project} AND id = ${environment} FOR NO KEY UPDATE`;
  if (!locked) throw notFound({ en: 'environment', zh: '环境' }, environment);
  return locked.policy;
}

/** Always in this order, so that two callers cannot deadlock. */
export async function lockEnvironments(tx: Transaction, project: string) {
  await tx.$queryRaw`SELECT id FROM "Environment" WHERE project = ${project} ORDER BY id FOR NO KEY UPDATE`;
}
