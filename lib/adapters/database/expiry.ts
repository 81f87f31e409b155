import { DAY_MS } from '@/lib/domain/time';
import type { Database } from './client';

/** Rows in one statement: few enough that the embedded database soon gives others their turn. */
export const EXPIRY_BATCH = 2000;

/** The start of a UTC day, which is where the turns' tables begin. */
export const daysAgo = (days: number) => new Date((Math.floor(Date.now() / DAY_MS) - days) * DAY_MS);

export async function deleteBefore(
  db: Database,
  project: string,
  table: string,
  column: string,
  before: Date,
  also = 'true',
) {
  const where = `project = $1 AND "${column}" < $2 AND ${also}`;
  const sql = `DELETE FROM "${table}" WHERE ${where} AND ctid = ANY(ARRAY(SELECT ctid FROM "${table}" WHERE ${where} LIMIT ${EXPIRY_BATCH}))`;
  while ((await db.pool.query(sql, [project, before])).rowCount);
}
