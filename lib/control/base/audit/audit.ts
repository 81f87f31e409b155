import { announceChange } from '@/lib/adapters/database/changes';
import type { Transaction } from '@/lib/adapters/database/client';
import type { Actor } from '@/lib/domain/access/permissions';
import { chainHash } from '@/lib/domain/audit-chain';
import type { Locale, Wording } from '@/lib/domain/wording';

type Event = {
  /** Such as `release.rolled_back`. */
  action: string;
  /** Such as `release:<id>` or `prompt:<id>`. */
  subject: string;
  /** Never a secret or a customer's words. */
  before?: object;
  after?: object;
  /** A person's words, or a `Wording` for whatever Reins says itself. */
  reason?: string | Wording;
  /** For events that happen at one instant, such as one release replacing another. By default, now. */
  at?: Date;
};

/**
 * Logs a change in the transaction that makes it, and tells every replica to reload. Without an actor, Reins acted by
 * itself. Call it after taking every other lock: it holds the change counter, which also keeps the chain in order.
 */
export async function audit(
  tx: Transaction,
  { project, actor }: { project: string; actor?: Pick<Actor, 'userId' | 'name' | 'key'> },
  given: Event,
) {
  const { reason, after } = given;
  const event =
    reason && typeof reason === 'object'
      ? { ...given, reason: reason.en, after: { ...after, explanation: reason } }
      : given;
  await announceChange(tx);
  const last = await tx.auditEvent.findFirst({
    where: { project },
    orderBy: { sequence: 'desc' },
    select: { sequence: true, hash: true },
  });
  // Through JSON first, so that the hash covers exactly what is read back.
  const data = JSON.parse(
    JSON.stringify({
      ...Object.fromEntries(Object.entries(event).filter(([, value]) => value !== null)),
      project,
      sequence: (last?.sequence ?? 0) + 1,
      at: event.at ?? new Date(),
      actorId: actor?.userId,
      actorName: actor?.name,
      keyId: actor?.key?.id,
    }),
  );
  await tx.auditEvent.create({ data: { ...data, hash: chainHash(last?.hash, data) } });
}

/** Reins gives its own reasons in both languages. A person's stays as typed. */
export const reasonIn = (locale: Locale, { reason, after }: Record<string, unknown>) =>
  (after as { explanation?: Wording } | null)?.explanation?.[locale] ?? (typeof reason === 'string' ? reason : null);
