import { randomUUID } from 'node:crypto';
import type { Context } from '@/lib/control/base/operation';
import { notFound } from '@/lib/domain/problem';

/** Saves rows and remembers whose turns they were made from. The origin comes first, so that a crash cannot lose it. */
export async function withOrigins<Saved>(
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
