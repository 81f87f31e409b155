import { z } from 'zod';
import { requireEnvironment } from '@/lib/control/base/access/authorize';
import { operation } from '@/lib/control/base/operation';
import { listOf, Moment, pageOf, serialPaging } from '@/lib/control/base/paging';
import { isInstruction, MessageSource, textOf } from '@/lib/domain/conversation/message';
import { notFound } from '@/lib/domain/problem';
import { keyOfAddress } from '@/lib/runtime/actions/keys';
import type { LoggedMessage } from '@/lib/serving/conversations/append';

const MessageView = z.object({ speaker: z.enum(['customer', 'bot', 'tool']), source: MessageSource, text: z.string() });
const placed = { position: z.int(), at: Moment };
const Event = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('turn'), ...placed, requestId: z.string(), messages: z.array(MessageView) }),
  z.object({ kind: z.literal('action'), ...placed, id: z.string(), name: z.string() }),
]);

export const listConversationEvents = operation({
  name: 'conversations.events',
  summary: "A conversation's log of turns and actions, newest first",
  route: 'GET /conversations/{id}/events',
  permission: 'conversation:read',
  input: z.object({ id: z.string(), environment: z.string(), user: z.string().optional(), ...serialPaging }),
  output: listOf(Event),
  async handler({ id, environment, user, limit, cursor }, context) {
    const { db, project } = context;
    await requireEnvironment(context, environment);
    const key = keyOfAddress({ project, environment, user, conversation: id });
    const head = await db.conversation.findFirst({ where: { key }, orderBy: { life: 'desc' }, select: { id: true } });
    if (!head) throw notFound({ en: 'conversation', zh: '会话' }, id);
    const found = await db.conversationEvent.findMany({
      where: {
        conversationId: head.id,
        kind: { not: 'expired' },
        position: cursor ? { lt: Number(cursor) } : undefined,
      },
      orderBy: { position: 'desc' },
      take: limit + 1,
    });
    const events = found.map(({ kind, position, at, subject, body }): z.input<typeof Event> => {
      if (kind === 'action') return { kind, position, at, id: subject, name: JSON.parse(body).name };
      const logged = (JSON.parse(body) as LoggedMessage[]).filter(
        ({ brought, message }) => !brought && !isInstruction(message),
      );
      const messages = logged.map(({ speaker, source, message }) => ({ speaker, source, text: textOf(message) }));
      return { kind: 'turn', position, at, requestId: subject, messages };
    });
    return pageOf(events, limit, ({ position }) => String(position));
  },
});
