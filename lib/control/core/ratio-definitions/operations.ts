import { z } from 'zod';
import type { RatioDefinition as Row } from '@/lib/adapters/database/generated/client';
import { audit } from '@/lib/control/base/audit/audit';
import { operation } from '@/lib/control/base/operation';
import { listOf, Moment } from '@/lib/control/base/paging';
import { BaseState, lockSettings } from '@/lib/control/base/stale';
import { notFound } from '@/lib/domain/problem';
import { RatioId, RatioSettings } from '@/lib/domain/ratio-definitions/definition';
import { definitionOf } from '@/lib/serving/ratios/definitions';
import { countStretch } from './count-past';
import { findCurrent, requireEveryEnvironment, retire, saveSettings } from './save';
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
    const { db, project, ports } = context;
    await ports.recorder.flush?.();
    const saved = await db.$transaction((tx) => saveSettings(tx, context, id, settings, base));
    if (!saved.countedFrom || saved.toCount > SLICE_TURNS) return viewOf(saved);
    // So few are counted sooner than a progress bar could be read.
    await countStretch(context, project);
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
