import { z } from 'zod';
import type { Transaction } from '@/lib/adapters/database/client';
import type { WriteUp } from '@/lib/adapters/database/generated/client';
import { withAuthors } from '@/lib/control/base/access/people';
import { audit } from '@/lib/control/base/audit/audit';
import { ById } from '@/lib/control/base/fields';
import { type Context, operation } from '@/lib/control/base/operation';
import { listOf, Moment, pageOf, paging, rowsAfter } from '@/lib/control/base/paging';
import { BaseState, refuseStale } from '@/lib/control/base/stale';
import { matchingWords, searchTextOf } from '@/lib/control/core/prompts/save';
import { notFound, Problem } from '@/lib/domain/problem';
import { Layer } from '@/lib/domain/triage/evidence';
import { LAYERS } from '@/lib/domain/triage/triage';
import { draftFromAlert, draftFromRelease, LONGEST_FIELD } from './write-up-draft';

const LONGEST_TITLE = 200;
const Text = z.string().max(LONGEST_FIELD);
const Fields = z.object({
  title: z.string().trim().min(1).max(LONGEST_TITLE),
  layer: Layer.nullable(),
  symptom: Text,
  diff: Text,
  result: Text,
  lesson: Text,
});
const Origin = z.object({
  release: z.string().optional().describe("A release's id"),
  alert: z.string().optional().describe("An incident: an alert's id"),
});
const Draft = Fields.extend({
  prompt: z.string().nullable(),
  releaseId: z.string().nullable(),
  alertId: z.string().nullable(),
});
const View = Draft.extend({ id: z.string(), revision: z.int(), author: z.string(), createdAt: Moment });

async function draft(context: Context, { release, alert }: z.infer<typeof Origin>): Promise<z.infer<typeof Draft>> {
  await context.ports.recorder.flush?.();
  const found = alert ? await draftFromAlert(context, alert) : release && (await draftFromRelease(context, release));
  if (found) return { ...found, title: found.title.slice(0, LONGEST_TITLE).toWellFormed(), lesson: '' };
  throw new Problem(422, 'invalid_input', {
    cause: { en: 'Name a "release" or an "alert".', zh: '请指定“release”或“alert”。' },
  });
}

function searchTextOfWriteUp({ title, prompt, layer, symptom, diff, result, lesson }: z.infer<typeof Draft>) {
  const layerNames = layer ? Object.values(LAYERS[layer].name) : [];
  return searchTextOf([title, prompt, ...layerNames, symptom, diff, result, lesson].join('\n'));
}

const viewsOf = async ({ db }: Context, rows: WriteUp[]) =>
  (await withAuthors(db, rows)).map((row) => ({ ...row, layer: row.layer as Layer | null }));

async function findWriteUp(context: Context, id: string) {
  const { db, project } = context;
  const [found] = await viewsOf(context, await db.writeUp.findMany({ where: { id, project } }));
  if (!found) throw notFound({ en: 'write-up', zh: '案例' }, id);
  return found;
}

const logWriteUp = (tx: Transaction, context: Context, event: string, id: string, after?: object) =>
  audit(tx, context, { action: `write_up.${event}`, subject: `write_up:${id}`, after });

export const draftWriteUp = operation({
  name: 'write-ups.draft',
  summary: 'A write-up of a release or an incident, pre-filled with its symptom, layer, diff and result',
  route: 'GET /write-up-draft',
  permission: 'project:read',
  input: Origin,
  output: Draft,
  handler: (origin, context) => draft(context, origin),
});

export const createWriteUp = operation({
  name: 'write-ups.create',
  summary: 'Add a release or an incident to the case book. Fields that are left out are pre-filled.',
  route: 'POST /write-ups',
  permission: 'release:comment',
  input: Origin.extend(Fields.partial().shape),
  output: View,
  status: 201,
  async handler({ release, alert, ...given }, context) {
    const { db, project, actor } = context;
    const fields = { ...(await draft(context, { release, alert })), ...given };
    const data = { ...fields, project, authorId: actor.userId, searchText: searchTextOfWriteUp(fields) };
    const id = await db.$transaction(async (tx) => {
      const created = await tx.writeUp.create({ data });
      await logWriteUp(tx, context, 'created', created.id, { release, alert });
      return created.id;
    });
    return findWriteUp(context, id);
  },
});

export const listWriteUps = operation({
  name: 'write-ups.list',
  summary: 'Search the case book, the latest first',
  route: 'GET /write-ups',
  permission: 'project:read',
  input: z.object({
    ...paging,
    q: z.string().max(200).default('').describe('Words that must all occur, in any script'),
    prompt: z.string().optional(),
    layer: Layer.optional(),
  }),
  output: listOf(View),
  async handler({ q, limit, cursor, ...filters }, context) {
    const found = await context.db.writeUp.findMany({
      where: { project: context.project, ...filters, AND: matchingWords(q) },
      orderBy: [{ createdAt: 'desc' }, { id: 'asc' }],
      ...rowsAfter(cursor, limit),
    });
    return pageOf(await viewsOf(context, found), limit, ({ id }) => id);
  },
});

export const getWriteUp = operation({
  name: 'write-ups.get',
  summary: 'One write-up',
  route: 'GET /write-ups/{id}',
  permission: 'project:read',
  input: ById,
  output: View,
  handler: ({ id }, context) => findWriteUp(context, id),
});

export const changeWriteUp = operation({
  name: 'write-ups.change',
  summary: 'Change a write-up',
  route: 'PATCH /write-ups/{id}',
  permission: 'release:comment',
  input: ById.extend({
    ...Fields.partial().shape,
    base: z
      .union([z.int32(), BaseState.unwrap().unwrap()])
      .describe('The revision that was edited, or fields with the values that you last read'),
  }),
  output: View,
  async handler({ id, base, ...given }, context) {
    const stored = await findWriteUp(context, id);
    if (typeof base === 'object') refuseStale(base, stored);
    const revision = typeof base === 'object' ? stored.revision : base;
    const searchText = searchTextOfWriteUp({ ...stored, ...given });
    await context.db.$transaction(async (tx) => {
      const data = { ...given, searchText, revision: { increment: 1 } };
      if (!(await tx.writeUp.updateMany({ where: { id, revision }, data })).count)
        throw new Problem(409, 'stale_revision', {
          cause: { en: 'Somebody else has changed this write-up.', zh: '别人刚刚修改了这篇案例。' },
          fix: { en: 'Look at their changes, then save again.', zh: '请先查看对方的修改，再重新保存。' },
        });
      await logWriteUp(tx, context, 'changed', id, { revision: revision + 1 });
    });
    return findWriteUp(context, id);
  },
});

export const deleteWriteUp = operation({
  name: 'write-ups.delete',
  summary: 'Take a write-up out of the case book',
  route: 'DELETE /write-ups/{id}',
  permission: 'release:comment',
  input: ById,
  output: View,
  async handler({ id }, context) {
    const found = await findWriteUp(context, id);
    await context.db.$transaction(async (tx) => {
      await tx.writeUp.deleteMany({ where: { id } });
      await logWriteUp(tx, context, 'deleted', id);
    });
    return found;
  },
});
