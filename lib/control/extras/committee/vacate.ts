import type { Transaction } from '@/lib/adapters/database/client';
import { audit } from '@/lib/control/base/audit/audit';
import type { Context } from '@/lib/control/base/operation';
import { readCommittee } from './store';

/**
 * Forgets who was named for a seat that they may no longer hold, so that only an admin's choice gives it back. The
 * caller holds the change counter.
 */
export async function vacateSeats(tx: Transaction, context: Pick<Context, 'project' | 'actor'>) {
  const { project } = context;
  const named = (await tx.committee.findUnique({ where: { project } }))?.seats ?? {};
  const after = await readCommittee(tx, project);
  if (after.holders.length === Object.keys(named).length) return;
  const seats = Object.fromEntries(after.holders.map(({ seat, id }) => [seat, id]));
  await tx.committee.update({ where: { project }, data: { seats } });
  await audit(tx, context, {
    action: 'committee.changed',
    subject: `committee:${project}`,
    before: { seats: named },
    after,
  });
}
