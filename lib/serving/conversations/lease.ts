import type pg from 'pg';

const RENEW_MS = 1500;

/** SQL for the end of a new lease. Work whose lease has run out belongs to a process that died. */
export const LEASE_END = `now() + interval '6 seconds'`;

/** Keeps the leases of this process's rows alive, with one statement for all of them. */
export function keepLeases(
  pool: pg.Pool,
  table: 'StoredReply' | 'Action' | 'Channel' | 'ChannelMessage',
  idColumn: 'key' | 'id',
) {
  const leased = new Map<string, string>();
  // A locked row is being finished, and waiting for it could deadlock with the batch that finishes it.
  const renew = `UPDATE "${table}" SET "leaseUntil" = ${LEASE_END} WHERE ${idColumn} IN (
    SELECT ${idColumn} FROM "${table}" WHERE ${idColumn} = ANY($1) AND holder = ANY($2) FOR NO KEY UPDATE SKIP LOCKED)`;
  setInterval(() => {
    // A failure is left to the next round. If the database stays away, the lease should run out.
    if (leased.size) pool.query(renew, [[...leased.values()], [...leased.keys()]]).catch(() => {});
  }, RENEW_MS).unref();
  return {
    hold: (holder: string, id: string) => void leased.set(holder, id),
    /** Whether it was held. */
    drop: (holder: string) => leased.delete(holder),
  };
}
