import { startReceiver } from '../support/receiver.mjs';
import { startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus } from '../support/ship.mjs';

const rows = (pairs) => Object.entries(pairs).map(([input, output]) => ({ input, output }));

export const EXAMPLES = rows({
  'When will my parcel arrive?': 'It ships tomorrow morning.',
  'Do you sell gift cards?': 'Yes, from ten dollars.',
  'Can I change my address?': 'Of course. Tell me the new one.',
});
export const KNOWLEDGE = rows({
  'How long does a parcel take to arrive?': 'Delivery takes three working days.',
  'What are your opening hours?': 'We are open from nine to six.',
  'Which cards do you accept?': 'We accept Visa and UnionPay.',
  'Is there a warranty?': 'Every kettle has two years of warranty.',
});

/** Closed schemas: the server's grammar then leaves a tiny model no way to ramble. */
const closed = (properties) => ({
  type: 'object',
  required: Object.keys(properties),
  additionalProperties: false,
  properties,
});
export const INTENTS = ['delivery', 'gift_card', 'address'];
export const INTENT_SCHEMA = closed({ intent: { type: 'string', enum: INTENTS } });
export const REFUND = {
  name: 'refund',
  description: 'Refund an order.',
  parameters: closed({ order: { type: 'string', enum: ['A100'] } }),
  once_per: ['conversation', 'args'],
  webhook: 'orders',
};
export const FORCE_CALL = { tool_choice: 'required', parallel_tool_calls: false, max_tokens: 60 };

export const shopPrompt = (id, model, fields) => ({
  id,
  model: { use: model, temperature: 0, retries: 0 },
  messages: [{ role: 'system', content: 'You answer the customers of a kettle shop.' }],
  examples: { corpus: 'examples', top: 1 },
  knowledge: { corpus: 'knowledge', top: 1 },
  ...fields,
});

/** Reins with a shop's corpora, and the webhook of its orders. */
export async function startShop() {
  const reins = await startReins();
  await saveCorpus(reins.admin, 'examples', EXAMPLES);
  await saveCorpus(reins.admin, 'knowledge', KNOWLEDGE, 'knowledge');
  const orders = await startReceiver(reins.admin, 'orders');
  orders.answer(() => ({ body: { receipt: 'R-7781' } }));
  return {
    reins,
    refundsOf: (user) => orders.events.filter(({ data }) => data.user === user).map(({ data }) => data.args),
    addProvider: (id, baseUrl, kind = 'openai') => ok(reins.admin.put(`/providers/${id}`, { kind, baseUrl })),
    /** As it would stand in a request's JSON. No call of the API shows a summary. */
    async summaryOf(user) {
      const [{ summary }] = await reins.sql('SELECT summary FROM "Conversation" WHERE name = $1', [user]);
      return summary && JSON.stringify(JSON.parse(summary).trim()).slice(1, -1);
    },
    stop: () => Promise.all([reins.stop(), orders.close()]),
  };
}
