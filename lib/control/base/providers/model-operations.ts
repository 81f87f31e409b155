import { z } from 'zod';
import type { Database } from '@/lib/adapters/database/client';
import { audit } from '@/lib/control/base/audit/audit';
import { operation } from '@/lib/control/base/operation';
import { listOf } from '@/lib/control/base/paging';
import { BaseState, lockSettings, refuseStale } from '@/lib/control/base/stale';
import { ModelName } from '@/lib/domain/prompt/sections/model';
import { DAY_MS } from '@/lib/domain/time';
import { readBreakers } from '@/lib/serving/models/breaker-reports';
import { priceOf } from '@/lib/serving/models/catalog';
import { requireUnlimited } from './prices';

const Switch = z.enum(['auto', 'open', 'closed']);
const Amount = z.number().min(0).max(1_000_000);
const Price = z.object({ input: Amount, output: Amount, cached: Amount.optional() }).describe('For a million tokens');
const Totals = z.object({
  calls: z.number(),
  cacheHits: z.number(),
  input: z.number(),
  output: z.number(),
  cached: z.number(),
  cost: z.number(),
});
const Days = z.coerce.number<number>().int().min(1).max(366).default(30).describe('Days in UTC, today included');
const GROUPS = ['model', 'scenario', 'key', 'day'] as const;

async function usageBy(db: Database, project: string, days: number, by: (typeof GROUPS)[number][]) {
  const since = new Date((Math.floor(Date.now() / DAY_MS) - days + 1) * DAY_MS);
  const groups = await db.modelUsage.groupBy({
    by,
    where: { project, day: { gte: since } },
    _sum: { calls: true, cacheHits: true, input: true, output: true, cached: true, cost: true },
  });
  return groups
    .map(({ _sum: sums, day, ...names }) => ({
      ...names,
      day: day?.toISOString().slice(0, 10),
      ...Totals.parse(Object.fromEntries(Object.entries(sums).map(([name, sum]) => [name, Number(sum)]))),
    }))
    .sort((a, b) => b.cost - a.cost || b.calls - a.calls);
}

export const listModels = operation({
  name: 'models.list',
  summary: 'The models that were called in the last 30 days or have settings, with their breakers and prices',
  route: 'GET /models',
  permission: 'project:read',
  input: z.object({}),
  output: listOf(
    z.object({
      model: z.string(),
      switch: Switch,
      breaker: z
        .object({ state: z.enum(['closed', 'open', 'half_open']), calls: z.number(), failures: z.number() })
        .describe('The worst state on any replica, and the last five minutes on all'),
      price: Price.nullable(),
    }),
  ),
  async handler(_, { db, project }) {
    const [stored, breakers, used] = await Promise.all([
      db.modelSetting.findMany({ where: { project } }),
      readBreakers(db, project),
      usageBy(db, project, 30, ['model']),
    ]);
    const settings = new Map(stored.map((setting) => [setting.model, setting]));
    const names = new Set([...settings.keys(), ...breakers.keys(), ...used.map(({ model }) => model)]);
    const items = [...names].sort().map((model) => {
      const setting = settings.get(model);
      const position = Switch.parse(setting?.switch ?? 'auto');
      const breaker = breakers.get(model) ?? { state: 'closed' as const, calls: 0, failures: 0 };
      const state = position === 'auto' ? breaker.state : position;
      return { model, switch: position, breaker: { ...breaker, state }, price: (setting && priceOf(setting)) ?? null };
    });
    return { items, next: null };
  },
});

export const changeModel = operation({
  name: 'models.change',
  summary: "Set a model's price, or move its breaker's manual switch",
  route: 'PATCH /models/{model}',
  permission: 'model:operate',
  input: z.object({
    model: ModelName,
    switch: Switch.optional().describe('open: never call it. closed: always call it. auto: by its health.'),
    price: Price.nullish(),
    reason: z.string().trim().max(1000).optional(),
    base: BaseState,
  }),
  output: z.object({ model: z.string(), switch: Switch, price: Price.nullable() }),
  handler: ({ model, switch: position, price, reason, base }, context) =>
    context.db.$transaction(async (tx) => {
      const { project } = context;
      const where = { project_model: { project, model } };
      const data = {
        switch: position,
        ...(price !== undefined && {
          inputPrice: price?.input ?? null,
          outputPrice: price?.output ?? null,
          cachedPrice: price?.cached ?? null,
        }),
      };
      await lockSettings(tx, project);
      const stored = await tx.modelSetting.findUnique({ where });
      const before = { switch: stored?.switch ?? 'auto', price: (stored && priceOf(stored)) ?? null };
      refuseStale(base, before);
      const saved = await tx.modelSetting.upsert({ where, create: { project, model, ...data }, update: data });
      if (price === null && before.price) await requireUnlimited(tx, project, model);
      const after = { switch: Switch.parse(saved.switch), price: priceOf(saved) ?? null };
      if (after.switch === 'auto' && !after.price && !saved.startsInReasoning) await tx.modelSetting.delete({ where });
      await audit(tx, context, { action: 'model.changed', subject: `model:${model}`, before, after, reason });
      return { model, ...after };
    }),
});

export const readUsage = operation({
  name: 'usage.read',
  summary: 'Tokens and cost, grouped by any of model, scenario, key and day',
  route: 'GET /usage',
  permission: 'project:read',
  input: z.object({
    days: Days,
    by: z
      .string()
      .default('model,scenario')
      .transform((names) => [...new Set(names.split(','))])
      .pipe(z.array(z.enum(GROUPS)))
      .describe('Separated by commas'),
  }),
  output: listOf(
    Totals.extend({
      model: z.string().optional(),
      scenario: z.string().optional(),
      key: z.string().optional(),
      keyName: z.string().optional(),
      day: z.string().optional(),
    }),
  ),
  async handler({ days, by }, { db, project }) {
    const groups = await usageBy(db, project, days, by);
    const keys = by.includes('key')
      ? await db.key.findMany({ where: { project }, select: { id: true, name: true } })
      : [];
    const names = new Map(keys.map(({ id, name }) => [id, name]));
    return { items: groups.map((group) => ({ ...group, keyName: names.get(group.key) })), next: null };
  },
});
