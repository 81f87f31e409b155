import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { readErased } from '@/lib/adapters/database/erasures';
import type { HeldReply, Prisma } from '@/lib/adapters/database/generated/client';
import type { Wording } from '@/lib/domain/wording';
import type { Actions } from '@/lib/runtime/ports/actions';
import type { Address } from '@/lib/runtime/ports/conversations';
import { storableId } from '../conversations/columns';
import type { Platform } from '../platform/services';
import { notifyOfInboxItem } from './notifications';

export const ReplyState = z.enum(['waiting', 'sent', 'discarded']);

type Content = { question: string; reply: string; why: Wording; address?: Address };
export const heldContentOf = ({ content }: HeldReply): Content => JSON.parse(content);

type NewHeldReply = Prisma.HeldReplyCreateManyInput & { id: string };

export function holdReplyWith(platform: Platform): Actions['holdReply'] {
  const { db, link, spool } = platform;
  async function store(data: NewHeldReply) {
    const { id, project, environment, prompt } = data;
    const { count } = await db.heldReply.createMany({ data, skipDuplicates: true });
    if (count) await notifyOfInboxItem(platform, project, 'reply.held', { id, environment, prompt });
  }
  const spooled = spool.queue<NewHeldReply>({
    name: 'held-replies',
    flush: true,
    async deliver(replies) {
      const erased = await readErased(db, 0);
      for (const reply of replies) if (!erased.covers(reply, +new Date(reply.createdAt ?? 0))) await store(reply);
    },
  });

  return async ({ project, environment, prompt, requestId, user, conversation, question }, reply) => {
    const address = conversation?.address;
    const content = JSON.stringify({ question, address, ...reply } satisfies Content);
    const turn = { project, environment, prompt, requestId };
    const customer = { user: storableId(user), conversation: storableId(address?.conversation) };
    const data = { id: randomUUID(), ...turn, ...customer, content, createdAt: new Date() };
    if (link.degraded) await spooled.add(data);
    else await link.withDeadline(store(data)).catch(() => spooled.add(data));
  };
}
