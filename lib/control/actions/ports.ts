import { label } from '@/lib/adapters/conversations/columns';
import { createConversations } from '@/lib/adapters/conversations/store';
import type { ActionPorts, Actions } from '@/lib/runtime/actions/ports';
import type { Core } from '../services';
import { claimAction } from './claim';
import { createRunner } from './runner';
import { createWebhooks, notify } from './webhooks';

function createActions(core: Core): Actions {
  const { db, log } = core;
  return {
    claim: (request) =>
      claimAction(core, request).catch((error) => {
        log.error({ err: error }, 'Could not claim an action, so it was refused');
        throw error;
      }),
    run: createRunner(core),
    async unclaim(ids) {
      if (!ids.length) return;
      await db.action
        .updateMany({ where: { id: { in: ids }, state: 'handed' }, data: { state: 'released', claim: null } })
        .catch((error) => log.error({ err: error }, 'Could not free the claims of a failed turn'));
    },
    async holdReply({ project, environment, prompt, requestId, user, conversation, question }, held) {
      const { id } = await db.heldReply.create({
        data: {
          ...{ project, environment, prompt, requestId },
          user: label(user),
          conversation: label(conversation?.address.conversation),
          content: JSON.stringify({ question, ...held }),
        },
      });
      await notify(core, project, 'inbox', 'reply.held', { id, environment, prompt });
    },
  };
}

export const createActionPorts = async (core: Core): Promise<ActionPorts> => ({
  conversations: createConversations(core.db.pool, core.log),
  actions: createActions(core),
  webhooks: await createWebhooks(core),
});
