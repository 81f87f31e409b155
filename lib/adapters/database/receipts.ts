import { randomUUID } from 'node:crypto';
import type { Database, Transaction } from './client';

/**
 * A write whose answer was lost may have committed, or may yet. It carries a receipt, which it takes in its own
 * transaction, so of the first try and any repeats exactly one has an effect.
 */
export type Receipt = { id: string; sequence: number };

export const newReceipt = (): Receipt => ({ id: randomUUID(), sequence: 0 });

/** SQL that takes the receipts in `rows` (id, sequence), and returns the ids of those that nobody took before. */
export const takeReceipts = (rows: string) => `
  INSERT INTO "Receipt" AS taken (id, sequence) ${rows}
  ON CONFLICT (id) DO UPDATE SET sequence = excluded.sequence, at = now() WHERE taken.sequence < excluded.sequence
  RETURNING id`;

/** For writes that go one at a time. They share one row until one fails, which is then the last under that id. */
export function createSequentialWriter() {
  let last = newReceipt();
  return async (write: (receipt: Receipt) => Promise<unknown>, otherwise: (receipt: Receipt) => Promise<unknown>) => {
    const receipt = { id: last.id, sequence: last.sequence + 1 };
    last = receipt;
    try {
      await write(receipt);
    } catch {
      last = newReceipt();
      await otherwise(receipt);
    }
  };
}

const TAKE_MANY = takeReceipts('SELECT DISTINCT * FROM unnest($1::text[], $2::bigint[]) ORDER BY 1');

/** Runs `write`, in one transaction, on the records whose receipts are still to be had. */
export const writeOnce = <Item extends { receipt: Receipt }>(
  db: Database,
  records: Item[],
  write: (tx: Transaction, fresh: Item[]) => Promise<unknown>,
) =>
  db.$transaction(async (tx) => {
    const columns = [records.map(({ receipt }) => receipt.id), records.map(({ receipt }) => receipt.sequence)];
    const taken = new Set((await tx.$queryRawUnsafe<{ id: string }[]>(TAKE_MANY, ...columns)).map(({ id }) => id));
    const fresh = records.filter(({ receipt }) => taken.delete(receipt.id));
    if (fresh.length) await write(tx, fresh);
  });

export const deleteOldReceipts = (db: Database) =>
  db.pool.query(`DELETE FROM "Receipt" WHERE at < now() - interval '30 days'`);
