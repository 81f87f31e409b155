import type { Database, Prisma } from '@/lib/adapters/database/client';
import type { Erased } from '@/lib/adapters/database/erasures';
import { ERASED_TRACE, withoutRows } from '@/lib/domain/conversation/erasure';
import { ERASED } from '@/lib/domain/corpus/row';
import { blankActions } from '../actions/blank';
import { rewriteTurns, type SealedBatch, tracesIn, withAllColumns } from './batch';

const SHOWN_ROW = /(?<="row":")[^"]+/g;

/**
 * A batch without what was erased after its turns began. Such a turn still counts, but has no words and names nobody.
 * What it left in the inbox meanwhile goes too.
 */
export async function withoutErased(db: Database, given: SealedBatch, erased: Erased): Promise<SealedBatch> {
  const batch = withAllColumns(given);
  const { knownAt } = batch;
  const traces = tracesIn(batch);
  const showsErasedRow = () => erased.rowIds.size > 0 && traces.match(SHOWN_ROW)?.some((id) => erased.rowIds.has(id));
  const isLate = knownAt?.some((at) => at <= erased.latest) ?? true;
  if (!isLate && !showsErasedRow()) return batch;

  const ids: string[] = [];
  const conversations: Prisma.ConversationWhereInput[] = [];
  const clean = rewriteTurns(batch, (turn, at) => {
    const { requestId = '', project = '', startedAt = '', trace = '' } = turn;
    if (erased.covers({ ...turn, project }, knownAt?.[at] ?? Date.parse(startedAt))) {
      ids.push(requestId);
      if (turn.conversation) conversations.push({ project, user: turn.user ?? null, name: turn.conversation });
      const nobody = { user: undefined, conversation: undefined, traceId: undefined, tools: undefined };
      return { ...nobody, question: ERASED, reply: ERASED, trace: JSON.stringify(ERASED_TRACE) };
    }
    if (!erased.countRows(project)) return {};
    return { trace: JSON.stringify(withoutRows(JSON.parse(trace), (version) => erased.rowsOf(project, version))) };
  });
  if (ids.length)
    await db.$transaction(async (tx) => {
      // An action's claim opens its conversation anew.
      await tx.conversation.deleteMany({ where: { OR: conversations, events: { none: { kind: 'turn' } } } });
      await tx.heldReply.deleteMany({ where: { requestId: { in: ids } } });
      await blankActions(tx, { requestId: { in: ids }, state: { not: 'running' } });
    });
  return clean;
}
