import { z } from 'zod';
import type { Transaction } from '@/lib/adapters/database/client';
import { audit } from '@/lib/control/base/audit/audit';
import { operation } from '@/lib/control/base/operation';
import { BaseState, lockSettings, refuseStale } from '@/lib/control/base/stale';
import { usedToday } from '@/lib/domain/ratio/budget';
import { readDefinitions } from '@/lib/serving/ratios/definitions';
import { DEFAULT_BUDGET, readBudget, setUse } from './budget';

const PerDay = z.int().min(0).max(100_000).describe('The most calls in a UTC day. 0 turns the judge off.');
const RatiosOnly = z.boolean().optional().describe('Judge only your own ratios, and grade no replies');
export const BudgetView = z.object({ perDay: PerDay, usedToday: z.int(), ratiosOnly: RatiosOnly });

export async function viewBudget(db: Transaction, project: string): Promise<z.infer<typeof BudgetView>> {
  const isAsked = async () => (await readDefinitions(db, project)).some(({ judge }) => judge);
  const budget = (await readBudget(db, project)) ?? ((await isAsked()) && DEFAULT_BUDGET);
  if (!budget) return { perDay: 0, usedToday: 0 };
  const { perDay, ratiosOnly } = budget;
  return { perDay, usedToday: usedToday(budget, Date.now()), ...(ratiosOnly && { ratiosOnly }) };
}

export const getJudge = operation({
  name: 'judge.get',
  summary: "The model judge's budget",
  route: 'GET /judge',
  permission: 'project:read',
  input: z.object({}),
  output: BudgetView,
  handler: (_, { db, project }) => viewBudget(db, project),
});

export const setJudge = operation({
  name: 'judge.set',
  summary: 'Set how many calls a day the model judge may make',
  route: 'PUT /judge',
  permission: 'model:operate',
  input: z.object({ perDay: PerDay, ratiosOnly: RatiosOnly, base: BaseState }),
  output: BudgetView,
  handler: ({ perDay, ratiosOnly = false, base }, context) =>
    context.db.$transaction(async (tx) => {
      const { project } = context;
      await lockSettings(tx, project);
      const old = await viewBudget(tx, project);
      const before = { perDay: old.perDay, ratiosOnly: old.ratiosOnly ?? false };
      refuseStale(base, before);
      await tx.judgeBudget.upsert({ where: { project }, create: { project, perDay }, update: { perDay, dueAt: 0 } });
      await setUse(tx, project, ratiosOnly);
      const after = { perDay, ratiosOnly };
      await audit(tx, context, { action: 'judge.changed', subject: `project:${project}`, before, after });
      return viewBudget(tx, project);
    }),
});
