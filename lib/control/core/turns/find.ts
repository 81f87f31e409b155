import { requireEnvironment } from '@/lib/control/base/access/authorize';
import type { Context } from '@/lib/control/base/operation';
import type { Trace } from '@/lib/domain/conversation/turn';
import { notFound } from '@/lib/domain/problem';

/** A turn that the caller may see, with its trace. */
export async function findTurn(context: Context, requestId: string) {
  const { db, project, ports } = context;
  await ports.recorder.flush?.();
  const turn = await db.turn.findFirst({ where: { project, requestId } });
  if (!turn) throw notFound({ en: 'turn', zh: '对话轮次' }, requestId);
  await requireEnvironment(context, turn.environment);
  return { ...turn, trace: JSON.parse(turn.trace) as Trace };
}
