import type { Trace } from '@/lib/domain/conversation/turn';
import { notFound } from '@/lib/domain/problem';
import { requireEnvironment } from '../access/authorize';
import type { Context } from '../operation';

/** A turn that the caller may see, with its trace. */
export async function findTurn(context: Context, requestId: string) {
  const { db, project, ports } = context;
  await ports.recorder.flush?.();
  const turn = await db.turn.findFirst({ where: { project, requestId } });
  if (!turn) throw notFound({ en: 'turn', zh: '对话轮次' }, requestId);
  await requireEnvironment(context, turn.environment);
  return { ...turn, trace: JSON.parse(turn.trace) as Trace };
}
