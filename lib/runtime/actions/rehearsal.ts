import type { Conversations, PastTurn, Summary } from '../ports/conversations';
import { keyOf, keyOfAddress } from './keys';
import { subjectOf, windowsOf } from './limits';
import type { ActionPorts, ActionRequest, Actions } from './ports';

function rehearsedConversations(): Conversations {
  const turns = new Map<string, PastTurn[]>();
  const summaries = new Map<string, Summary>();
  return {
    async open(address) {
      const key = keyOfAddress(address);
      const past = turns.get(key) ?? [];
      return { address, life: 0, turns: past, startedAt: past[0]?.at, summary: summaries.get(key) };
    },
    async commit({ conversation, messages }) {
      if (!conversation) return;
      const key = keyOfAddress(conversation.address);
      const past = turns.get(key) ?? [];
      const sent = messages.map(({ source: _, ...message }) => message);
      turns.set(key, [...past, { position: past.length + 1, at: Date.now(), messages: sent }]);
    },
    summarize: async ({ address }, summary) => void summaries.set(keyOfAddress(address), summary),
    archive: async () => [],
    reserve: async ({ key, project }) => ({ reservation: { key, project, holder: key, digest: '' } }),
    release: async () => {},
  };
}

/** A rehearsal takes no time, so every earlier run falls inside every window. */
function rehearsedActions(): Actions {
  const claims = new Map<string, ActionRequest>();
  return {
    async claim(request) {
      const { action, once } = request;
      const id = keyOf(action.name, once.values, once.conversation?.address);
      if (claims.has(id)) return { denied: action.confirm ? 'already_waiting' : 'already_done' };
      const runs = [...claims.values()].filter((earlier) => subjectOf(earlier) === subjectOf(request)).length;
      const full = windowsOf(action.limits).find(({ most }) => runs >= most);
      if (full) return { denied: full.denial };
      claims.set(id, request);
      return { id };
    },
    run: async (id) => ({ state: claims.get(id)?.action.confirm ? 'waiting' : 'done' }),
    async unclaim(ids) {
      for (const id of ids) claims.delete(id);
    },
    holdReply: async () => {},
    alert() {},
  };
}

/** For the playground and the sandbox: the same gates, but nothing is stored and no action runs. Lookups still answer. */
export const rehearsalPorts = ({ webhooks, plugins }: ActionPorts): ActionPorts => ({
  conversations: rehearsedConversations(),
  actions: rehearsedActions(),
  webhooks,
  plugins,
});
