import { EventEmitter } from 'node:events';
import { DAY_MS } from '@/lib/domain/time';
import { hashKey } from '@/lib/runtime/actions/keys';
import type { Changes } from './changes';
import type { Database } from './client';

/** A conversation names a customer only where there is no user. */
type CustomerIdentity = { project: string; user?: string | null; conversation?: string | null };

/** An id without what a paste brings along. */
export const trimId = (id: string) => id.replace(/^[\s\p{Cf}]+|[\s\p{Cf}]+$/gu, '');

/** Tables differ in what they do with a control character in an id. */
const plainId = (id?: string | null) => trimId(id?.toWellFormed().replace(/[\p{Cc}\ufffd]/gu, '') ?? '');

export const customerKey = ({ project, user, conversation }: CustomerIdentity) =>
  user ? hashKey(project, 'user', plainId(user)) : hashKey(project, 'conversation', plainId(conversation));

const CUSTOMERS = 'SELECT key, at FROM "ErasedCustomer" WHERE at >= $1';
const ROWS = `SELECT project, version, array_agg("rowId") AS ids FROM "ErasedRow" GROUP BY 1, 2`;

type Customer = { key: string; at: Date };
type Version = { project: string; version: string; ids: string[] };

function toErased(customers: Customer[], versions: Version[]) {
  const times = new Map(customers.map(({ key, at }) => [key, at.getTime()]));
  const rows = new Map(versions.map(({ project, version, ids }) => [version + project, ids]));
  const counts = new Map<string, number>();
  for (const { project, ids } of versions) counts.set(project, (counts.get(project) ?? 0) + ids.length);
  const latest = customers.reduce((most, { at }) => Math.max(most, at.getTime()), 0);
  return {
    /** When a customer was last erased, or 0. */
    latest,
    rows: versions.reduce((sum, { ids }) => sum + ids.length, 0),
    /** Whether this customer was erased after that moment. */
    covers: (whose: CustomerIdentity, since: number) =>
      since <= latest && since <= (times.get(customerKey(whose)) ?? -1),
    /** The ids of a corpus version's erased rows. */
    rowsOf: (project: string, version = '') => rows.get(version + project) ?? [],
    /** It grows with each erased row, and so tells whether a copy of a bundle is out of date. */
    countRows: (project: string) => counts.get(project) ?? 0,
    /** Of every project and version, for a quick first look. */
    rowIds: new Set(versions.flatMap(({ ids }) => ids)),
  };
}
export type Erased = ReturnType<typeof toErased>;

/** The erased rows, and the customers who were erased since then. Whatever is delivered from the spool asks this first. */
export async function readErased({ pool }: Database, since: number): Promise<Erased> {
  const customers = await pool.query<Customer>(CUSTOMERS, [new Date(since)]);
  return toErased(customers.rows, (await pool.query<Version>(ROWS)).rows);
}

/** What was erased lately, in memory, for turns that are under way and for whatever holds a copy. */
export class Erasures extends EventEmitter<{ change: [] }> {
  known = toErased([], []);

  async follow(db: Database, changes: Changes) {
    await changes.follow(async () => {
      const before = this.known;
      this.known = await readErased(db, Date.now() - DAY_MS);
      if (before.latest !== this.known.latest || before.rows !== this.known.rows) this.emit('change');
    });
    return this;
  }
}
