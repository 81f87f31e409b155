import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { type Context, operation } from '@/lib/control/base/operation';
import { listOf, paging } from '@/lib/control/base/paging';
import { Edits, newRowId, RowId } from '@/lib/domain/corpus/edits';
import { fullRow, Row } from '@/lib/domain/corpus/row';
import { searchFor } from '@/lib/domain/corpus/search';
import { Name } from '@/lib/domain/name';
import { notFound } from '@/lib/domain/problem';
import { readHeads, readPages, readPageTexts } from '@/lib/serving/corpora/page-store';
import { findRevision } from '@/lib/serving/corpora/rows';
import { saveEdits } from './save';
import { RevisionName, RevisionNumber, SavedView } from './views';

export const listCorpusRows = operation({
  name: 'corpora.rows',
  summary: 'The rows, in order. Paging stays on the revision where it began.',
  route: 'GET /corpora/{id}/rows',
  permission: 'project:read',
  input: z.object({
    id: Name,
    limit: paging.limit,
    cursor: z
      .string()
      .regex(/^\d{1,9}-\d{1,9}$/)
      .optional(),
    revision: RevisionName.optional(),
    q: z.string().max(500).optional().describe('Only rows that hold every one of these words'),
  }),
  output: listOf(Row).extend({ revision: z.int() }),
  async handler({ id, limit, cursor, revision, q = '' }, { db, project }) {
    const [pinned = revision, first = 0] = cursor?.split('-').map(Number) ?? [];
    const { number, pages, columns, rows: total } = await findRevision(db, project, id, pinned);
    const matches = searchFor(q);
    const items: Row[] = [];
    let position = 0;
    for (const { key, size } of await readHeads(db, project, pages)) {
      if (position + size <= first) position += size;
      else
        for (const row of await readPages(db, project, [key])) {
          if (position++ < first || !matches(row)) continue;
          if (items.push(fullRow(row, columns)) === limit)
            return { items, revision: number, next: position < total ? `${number}-${position}` : null };
        }
    }
    return { items, revision: number, next: null };
  },
});

export const readCorpusPages = operation({
  name: 'corpora.pages',
  summary:
    'Stored pages, as a JSON array of arrays of rows: the fast way to read a large corpus, or what changed in it',
  route: 'GET /corpora/{id}/revisions/{revision}/pages',
  permission: 'project:read',
  input: z.object({
    id: Name,
    revision: RevisionName,
    keys: z.string().max(2200).describe("Up to 64 of the revision's page keys, joined by commas"),
  }),
  output: z.file(),
  async handler({ id, revision, keys }, { db, project }) {
    const { pages } = await findRevision(db, project, id, revision);
    const wanted = [...new Set(keys.split(','))].filter((key) => pages.includes(key));
    const texts = await readPageTexts(db, project, wanted);
    return new File([`[${texts.map(({ rows }) => rows)}]`], 'pages.json', { type: 'application/json' });
  },
});

/** Saves rows and remembers whose turns they were made from. The origin comes first, so that a crash cannot lose it. */
async function withOrigins<Saved>(
  { db, project, ports }: Context,
  corpus: string,
  rows: { _id: string; requestId?: string }[],
  save: () => Promise<Saved>,
): Promise<Saved> {
  const ids = rows.flatMap(({ requestId }) => requestId ?? []);
  if (ids.length === 0) return save();
  await ports.recorder.flush?.();
  const select = { requestId: true, user: true, conversation: true };
  const turns = await db.turn.findMany({ where: { project, requestId: { in: ids } }, select });
  const byId = new Map(turns.map(({ requestId, ...customer }) => [requestId, customer]));
  const data = rows.flatMap(({ _id: rowId, requestId }) => {
    if (requestId === undefined) return [];
    const customer = byId.get(requestId);
    if (!customer) throw notFound({ en: 'turn', zh: '对话轮次' }, requestId);
    return { id: randomUUID(), project, corpus, rowId, ...customer };
  });
  await db.rowOrigin.createMany({ data });
  try {
    return await save();
  } catch (error) {
    // The row's id may be another row's, which must not be erased for it.
    await db.rowOrigin.deleteMany({ where: { id: { in: data.map(({ id }) => id) } } });
    throw error;
  }
}

export const editCorpusRows = operation({
  name: 'corpora.edit',
  summary: 'Add, change and remove rows. A stale save is merged, or refused with 409 and both sides of each clash.',
  route: 'PATCH /corpora/{id}/rows',
  permission: 'corpus:write',
  input: Edits.extend({
    id: Name,
    base: RevisionNumber.optional().describe('The revision edited. Only a save that just adds rows may leave it out.'),
    add: z
      .array(
        Edits.shape.add.unwrap().element.extend({
          _id: RowId.optional(),
          requestId: z
            .string()
            .optional()
            .describe("The turn that it was made from, so that it is erased with that customer's data"),
        }),
      )
      .default([]),
    note: z.string().trim().max(500).optional(),
  }).refine(({ base, update, remove }) => base !== undefined || !(update.length + remove.length), { path: ['base'] }),
  output: SavedView,
  handler({ id, base, note, add, ...edits }, context) {
    const named = add.map((row) => ({ ...row, _id: row._id ?? newRowId() }));
    return withOrigins(context, id, named, () =>
      saveEdits(context, { id, base, note, edits: { ...edits, add: named } }),
    );
  },
});
