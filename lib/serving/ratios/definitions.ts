import { select, type Transaction } from '@/lib/adapters/database/client';
import type { RatioDefinition, RatioSettings } from '@/lib/domain/ratio-definitions/definition';

type Row = { id: string; number: number; settings: RatioSettings };
export const definitionOf = ({ id, number, settings }: Row): RatioDefinition => ({ ...settings, id, number });

/** A project's own ratios as they are now, in the order of their ids. */
export async function readDefinitions(db: Transaction, project: string): Promise<RatioDefinition[]> {
  const sql =
    'SELECT id, number, settings FROM "RatioDefinition" WHERE project = $1 AND "retiredAt" IS NULL ORDER BY id';
  return (await select<Row>(db, sql, project)).map(definitionOf);
}

/** What turns are measured by, in one project or all: those, and the ones that a running canary started with. */
export async function readMeasuredDefinitions(db: Transaction, project?: string) {
  const rows = await select<Row & { project: string }>(
    db,
    `SELECT project, id, number, settings FROM "RatioDefinition" WHERE project = coalesce($1, project) AND (
      "retiredAt" IS NULL OR number IN (
        SELECT jsonb_path_query(terms, '$.watch.definitions[*].number')::int FROM "Release" WHERE state = 'canary')
    ) ORDER BY number`,
    project ?? null,
  );
  return rows.map((row) => ({ ...definitionOf(row), project: row.project }));
}

/** SQL for the latest definition's number. No other is made until the transaction ends. */
export const HOLD_CLOCK = 'SELECT number FROM "RatioClock" FOR SHARE';
