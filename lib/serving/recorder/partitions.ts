import type { Database } from '@/lib/adapters/database/client';
import { DAY_MS } from '@/lib/domain/time';

const dateOf = (day: number) => new Date(day * DAY_MS).toISOString().slice(0, 10);

/** Turns are kept in one table for each UTC day, so that expiring a day is dropping a table. */
export const createPartition = (db: Database, day: number) =>
  // IF NOT EXISTS alone still fails when two replicas race.
  db.pool.query(`DO $$ BEGIN
    CREATE TABLE IF NOT EXISTS "Turn_${dateOf(day)}" PARTITION OF "Turn"
      FOR VALUES FROM ('${dateOf(day)} UTC') TO ('${dateOf(day + 1)} UTC');
    EXCEPTION WHEN duplicate_table OR duplicate_object OR unique_violation THEN NULL; END $$`);
