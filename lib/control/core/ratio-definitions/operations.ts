import { z } from 'zod';
import type { Transaction } from '@/lib/adapters/database/client';
import type { RatioDefinition as Row } from '@/lib/adapters/database/generated/client';
import { audit } from '@/lib/control/base/audit/audit';
import { type Context, operation } from '@/lib/control/base/operation';
import { listOf, Moment } from '@/lib/control/base/paging';
import { BaseState, lockSettings, refuseStale } from '@/lib/control/base/stale';
import { isSameValue } from '@/lib/domain/merge/fields';
import { notFound, Problem } from '@/lib/domain/problem';
import { COUNTING_FIELDS, MOST_DEFINITIONS, RatioId, RatioSettings } from '@/lib/domain/ratio-definitions/definition';
import { baseOf } from '@/lib/domain/ratio-definitions/rules';
import { definitionOf } from '@/lib/serving/ratios/definitions';
import { countSomePastTurns, pastToCount } from './count-past';
import { SLICE_TURNS } from './stored-turns';

const RATIO = { en: 'ratio', zh: '比率' };

const DefinitionView = z.object({
  id: z.string(),
  number: z.int().describe('Changes whenever what it counts changes'),
  ...RatioSettings.shape,
  since: Moment.describe('When it was given that number'),
  counting: z
    .object({ done: z.int(), total: z.int() })
    .nullable()
    .describe('While past turns are being counted: how many are done, of about how many'),
});

const viewOf = (row: Row): z.input<typeof DefinitionView> => ({
  ...definitionOf(row),
  since: row.createdAt,
  counting: row.countedFrom && { done: row.counted, total: Math.max(row.toCount, row.counted + 1) },
});

const findCurrent = (db: Transaction, project: string, id: string) =>
  db.ratioDefinition.findFirst({ where: { project, id, retiredAt: null } });

/** With every field, so that a save can name the ones that it saw empty. */
const stateOf = (settings: RatioSettings) =>
  Object.fromEntries(Object.keys(RatioSettings.shape).map((field) => [field, Reflect.get(settings, field) ?? null]));

/** A definition watches every environment, so a key for one must not be able to blind another. */
async function requireEveryEnvironment(tx: Transaction, { project, actor: { key } }: Context) {
  if (!key || !(await tx.environment.count({ where: { project, id: { not: key.environment } } }))) return;
  throw new Problem(403, 'wrong_environment', {
    cause: {
      en: `A ratio watches every environment, and this key is only for ${key.environment}.`,
      zh: `比率对所有环境生效，而此密钥只属于 ${key.environment} 环境。`,
    },
    fix: {
      en: 'Change it in the panel, or with `reins push --email <your email>`.',
      zh: '请在面板中修改，或执行 `reins push --email <你的邮箱>`。',
    },
  });
}

async function requireRoom(tx: Transaction, project: string) {
  if ((await tx.ratioDefinition.count({ where: { project, retiredAt: null } })) < MOST_DEFINITIONS) return;
  throw new Problem(422, 'too_many_ratios', {
    cause: {
      en: `A project has at most ${MOST_DEFINITIONS} ratios of its own.`,
      zh: `每个项目最多有 ${MOST_DEFINITIONS} 个自定义比率。`,
    },
    fix: { en: 'Remove one that you no longer watch.', zh: '请先移除不再关注的比率。' },
  });
}

const retire = (tx: Transaction, { number }: Row) =>
  tx.ratioDefinition.update({ where: { number }, data: { retiredAt: new Date(), countedFrom: null } });

async function create(tx: Transaction, project: string, id: string, settings: RatioSettings) {
  // A judge has a budget, and draws its own sample.
  const past = { ...(await pastToCount(tx, project)), ...(settings.judge && { countedFrom: null }) };
  // Recording waits from here until the commit.
  const [{ number }] = await tx.$queryRaw<[{ number: number }]>`
    INSERT INTO "RatioClock" VALUES (1, 1) ON CONFLICT (id) DO UPDATE SET number = "RatioClock".number + 1 RETURNING number`;
  return tx.ratioDefinition.create({ data: { number, project, id, settings, outOf: baseOf(settings), ...past } });
}

async function save(tx: Transaction, context: Context, id: string, settings: RatioSettings, base: BaseState) {
  const { project } = context;
  await lockSettings(tx, project);
  const old = await findCurrent(tx, project, id);
  const [before, after] = [old && stateOf(old.settings), stateOf(settings)];
  if (old && base !== null && isSameValue(before, after)) return old;
  refuseStale(base, before);
  await requireEveryEnvironment(tx, context);

  const countsTheSame = old && COUNTING_FIELDS.every((field) => isSameValue(before?.[field], after[field]));
  if (!old) await requireRoom(tx, project);
  else if (!countsTheSame) await retire(tx, old);
  const saved = countsTheSame
    ? await tx.ratioDefinition.update({ where: { number: old.number }, data: { settings } })
    : await create(tx, project, id, settings);
  const action = old ? 'ratio.changed' : 'ratio.defined';
  await audit(tx, context, { action, subject: `ratio:${id}`, before: old?.settings, after: settings });
  return saved;
}

export const listDefinitions = operation({
  name: 'ratio-definitions.list',
  summary: "The project's own ratios",
  route: 'GET /ratio-definitions',
  permission: 'project:read',
  input: z.object({}),
  output: listOf(DefinitionView),
  async handler(_, { db, project }) {
    const rows = await db.ratioDefinition.findMany({ where: { project, retiredAt: null }, orderBy: { id: 'asc' } });
    return { items: rows.map(viewOf), next: null };
  },
});

export const getDefinition = operation({
  name: 'ratio-definitions.get',
  summary: 'One ratio of your own, and how far its past turns are counted',
  route: 'GET /ratio-definitions/{id}',
  permission: 'project:read',
  input: z.object({ id: z.string() }),
  output: DefinitionView,
  async handler({ id }, { db, project }) {
    const row = await findCurrent(db, project, id);
    if (!row) throw notFound(RATIO, id);
    return viewOf(row);
  },
});

export const saveDefinition = operation({
  name: 'ratio-definitions.save',
  summary: 'Define a ratio of your own, or change it. Past turns are counted in the background.',
  route: 'PUT /ratio-definitions/{id}',
  permission: 'release:run',
  input: RatioSettings.safeExtend({ id: RatioId, base: BaseState }),
  output: DefinitionView,
  async handler({ id, base, ...settings }, context) {
    const { db, project, ports, offload } = context;
    await ports.recorder.flush?.();
    const saved = await db.$transaction((tx) => save(tx, context, id, settings, base));
    if (!saved.countedFrom || saved.toCount > SLICE_TURNS) return viewOf(saved);
    // So few are counted sooner than a progress bar could be read.
    await offload(countSomePastTurns, saved.number);
    return viewOf((await findCurrent(db, project, id)) ?? saved);
  },
});

export const removeDefinition = operation({
  name: 'ratio-definitions.remove',
  summary: 'Remove a ratio of your own. A running canary goes on watching it.',
  route: 'DELETE /ratio-definitions/{id}',
  permission: 'release:run',
  input: z.object({ id: z.string() }),
  output: z.object({ id: z.string() }),
  handler: ({ id }, context) =>
    context.db.$transaction(async (tx) => {
      await lockSettings(tx, context.project);
      await requireEveryEnvironment(tx, context);
      const old = await findCurrent(tx, context.project, id);
      if (!old) throw notFound(RATIO, id);
      await retire(tx, old);
      await audit(tx, context, { action: 'ratio.removed', subject: `ratio:${id}`, before: old.settings });
      return { id };
    }),
});
