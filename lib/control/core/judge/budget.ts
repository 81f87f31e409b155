import type { Database, Transaction } from '@/lib/adapters/database/client';
import { lockSettings } from '@/lib/control/base/stale';
import { type Budget, DEFAULT_PER_DAY, type Spend, spendAhead } from '@/lib/domain/ratio/budget';

export type ProjectBudget = Budget & { ratiosOnly: boolean };

/** Work that cannot wait leaves some of the budget for the rest of the day, and some for work that is more pressing. */
export const AHEAD = { canary: spendAhead(1 / 2), backlog: spendAhead(1 / 4), now: spendAhead(0) };

export async function readBudget(db: Transaction, project: string): Promise<ProjectBudget | undefined> {
  const [budget] = await db.$queryRaw<ProjectBudget[]>`
    SELECT "perDay", day, used, "dueAt", coalesce("ratiosOnly", false) AS "ratiosOnly"
    FROM "JudgeBudget" LEFT JOIN "JudgeUse" USING (project) WHERE project = ${project}`;
  return budget;
}

export const DEFAULT_BUDGET: ProjectBudget = { perDay: DEFAULT_PER_DAY, day: 0, used: 0, dueAt: 0, ratiosOnly: true };

export const setUse = (tx: Transaction, project: string, ratiosOnly: boolean) =>
  tx.judgeUse.upsert({ where: { project }, create: { project, ratiosOnly }, update: { ratiosOnly } });

/** To write a sentence is to ask for it to be judged, so a project that has set no budget gets the default. */
export const requireBudget = async (db: Database, project: string) =>
  (await readBudget(db, project)) ??
  db.$transaction(async (tx) => {
    await lockSettings(tx, project);
    const set = await readBudget(tx, project);
    if (set) return set;
    await tx.judgeBudget.create({ data: { project, perDay: DEFAULT_PER_DAY } });
    await setUse(tx, project, true);
    return DEFAULT_BUDGET;
  });

/** Takes some work and pays for it together, so that replicas share one budget. Work that `take` does not get is free. */
export const payFor = <Work>(
  db: Database,
  project: string,
  pay: Spend,
  take: (tx: Transaction) => Promise<Work | undefined>,
) =>
  db.$transaction(async (tx) => {
    const [budget] = await tx.$queryRaw<Budget[]>`SELECT * FROM "JudgeBudget" WHERE project = ${project} FOR UPDATE`;
    const spent = budget && pay(budget, Date.now());
    const work = spent && (await take(tx));
    if (spent && work) await tx.judgeBudget.update({ where: { project }, data: spent });
    return work;
  });

export const payNow = (db: Database, project: string) => payFor(db, project, AHEAD.now, async () => true);
