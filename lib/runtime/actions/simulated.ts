import { randomUUID } from 'node:crypto';
import type { ActionPorts, Actions } from '../ports/actions';
import type { Conversations, PastTurn, Summary } from '../ports/conversations';
import { hashKey, keyOfAddress } from './keys';
import { checkLimits, rateLimitKey } from './limits';

function simulatedConversations(): Conversations {
  const turns = new Map<string, PastTurn[]>();
  const summaries = new Map<string, Summary>();
  return {
    async open(address) {
      const key = keyOfAddress(address);
      const past = turns.get(key) ?? [];
      return { address, generation: 0, turns: past, startedAt: past[0]?.at, summary: summaries.get(key) };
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
    responses: {
      branch: async () => undefined,
      outputs: async () => new Map(),
      get: async () => undefined,
      delete: async () => false,
    },
  };
}

/** Simulated runs, by id. */
export type SimulatedRuns = Map<string, { name: string; claim: string; subject: string; confirm: boolean; at: number }>;
/** This simulation's runs, and those of all the simulations that count towards one `total_per_day`. */
type Memory = { own: SimulatedRuns; all: SimulatedRuns };

const within = (runs: SimulatedRuns, ms: number) => [...runs.values()].filter(({ at }) => at > Date.now() - ms);

/** The same claims and limits as production's, in memory. Nothing runs, and nothing reaches the inbox. */
export function simulatedActions({ own, all }: Memory = { own: new Map(), all: new Map() }): Actions {
  return {
    async claim(request) {
      const { action, once } = request;
      const { name, confirm } = action;
      const claim = hashKey(name, once.values, once.conversation?.address);
      if ([...own.values()].some((run) => run.claim === claim))
        return { denied: confirm ? 'already_waiting' : 'already_done' };
      const subject = rateLimitKey(request);
      const { denied } = await checkLimits(action, {
        ofCustomer: async (ms) => within(own, ms).filter((run) => run.subject === subject).length,
        ofAll: async (ms) => within(all, ms).filter((run) => run.name === name).length,
      });
      if (denied) return { denied };
      const id = randomUUID();
      for (const runs of [own, all]) runs.set(id, { name, claim, subject, confirm, at: Date.now() });
      return { id };
    },
    run: async (id) => ({ state: own.get(id)?.confirm ? 'waiting' : 'done' }),
    async unclaim(ids) {
      for (const id of ids) for (const runs of [own, all]) runs.delete(id);
    },
    answered: async () => {},
    holdReply: async () => {},
    alert() {},
  };
}

/** For the playground and the sandbox: the same gates, but nothing is stored and no action runs. Lookups still answer. */
export const simulatedPorts = ({ webhooks, plugins }: ActionPorts, memory?: Memory): ActionPorts => ({
  conversations: simulatedConversations(),
  actions: simulatedActions(memory),
  webhooks,
  plugins,
});
