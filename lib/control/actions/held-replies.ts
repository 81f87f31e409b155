import { z } from 'zod';
import { label } from '@/lib/adapters/conversations/columns';
import type { HeldReply } from '@/lib/adapters/database/generated/client';
import type { Wording } from '@/lib/domain/wording';
import type { Actions } from '@/lib/runtime/actions/ports';
import type { Address } from '@/lib/runtime/ports/conversations';
import type { Core } from '../services';
import { tellInbox } from './notices';

export const ReplyState = z.enum(['waiting', 'sent', 'discarded']);

type Content = { question: string; reply: string; why: Wording; address?: Address };
export const heldContentOf = ({ content }: HeldReply): Content => JSON.parse(content);

export const holdReplyWith =
  (core: Core): Actions['holdReply'] =>
  async ({ project, environment, prompt, requestId, user, conversation, question }, held) => {
    const address = conversation?.address;
    const content = JSON.stringify({ question, address, ...held } satisfies Content);
    const names = { user: label(user), conversation: label(address?.conversation) };
    const { id } = await core.db.heldReply.create({
      data: { project, environment, prompt, requestId, ...names, content },
    });
    await tellInbox(core, project, 'reply.held', { id, environment, prompt });
  };
