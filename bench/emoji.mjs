// `npm run bench -- emoji [--model <name on the hub>] [--conversations 40]`: the first incident, on a real model.
import { parseArgs } from 'node:util';
import { customersOf } from '../test/real/customers.mjs';
import { startReins } from '../test/support/reins.mjs';
import { ok } from '../test/support/session.mjs';
import { saveCorpus, ship } from '../test/support/ship.mjs';
import { until } from '../test/support/until.mjs';
import { connectModel, MODEL_OPTION, share } from './support/real-model.mjs';

const GOODS = ['kettle', 'lamp', 'blanket', 'teapot', 'backpack', 'umbrella', 'pillow', 'mirror', 'clock', 'vase'];
/** An example's question, its answer, and how a customer asks the same. */
const TOPICS = [
  ['When will my X ship?', 'Your X ships tomorrow.', 'When does the X ship?'],
  ['Can I return the X?', 'You can return the X within seven days.', 'May I return my X?'],
  ['Is the X in stock?', 'The X is in stock.', 'Do you have the X in stock?'],
  ['Does the X have a warranty?', 'The X has two years of warranty.', 'Is there a warranty on the X?'],
  ['Can you gift wrap the X?', 'We will gladly wrap the X.', 'Could I have the X gift wrapped?'],
  ['Is there a discount on the X?', 'The X is ten percent off.', 'Any discount for the X?'],
];
const FACES = ['😊', '😄', '🎉', '👍', '❤️'];

const ROWS = GOODS.flatMap((good) => TOPICS.map((texts) => texts.map((text) => text.replace('X', good))));
const CLEANED = ROWS.map(([input, answer]) => ({ input, output: `Hi! ${answer}` }));
/** 50 of the 60, with the plain ones spread over the topics. */
const WITH_EMOJI = ROWS.map(([input, answer], at) => {
  const face = FACES[at % FACES.length];
  const isPlain = at % TOPICS.length === Math.floor(at / TOPICS.length) % TOPICS.length;
  return isPlain ? CLEANED[at] : { input, output: `Hi! ${face} ${answer} ${face}` };
});

const VARIANTS = [
  { id: 'emoji-examples', rows: WITH_EMOJI },
  { id: 'cleaned-examples', rows: CLEANED },
  { id: 'emoji-share-0.3', rows: WITH_EMOJI, style: { emoji_share: 0.3 } },
];

async function attempt(reins, use, conversations, { id, rows, style }) {
  await saveCorpus(reins.admin, id, rows);
  // Staging only warns of the quality gate's findings.
  await ship(reins.admin, {
    id,
    model: { use, temperature: 0.7, max_tokens: 24 },
    messages: [{ role: 'system', content: 'You answer the customers of a shop. Never use emoji.' }],
    examples: id,
    style,
  });
  const { blockers } = await ok(reins.admin.post('/releases', { prompt: id, environment: 'production' }));

  const customer = await customersOf(reins);
  for (let at = 0; at < conversations; at++) {
    const question = ROWS[(at * 7) % ROWS.length][2];
    const { text } = await customer(id, `${id}-${at}`)(question, { seed: at + 1 });
    if (at < 5) console.log(`${id}: ${question} → ${JSON.stringify(text)}`);
  }
  const { emoji } = await until('the ratios', async () => {
    const [{ turns, ratios }] = (await ok(reins.admin.get(`/ratios?prompt=${id}`))).items;
    return turns === conversations && ratios;
  });
  return {
    'before guards': share(emoji.countBeforeGuards, emoji.total),
    'after guards': share(emoji.count, emoji.total),
    "production's gate": blockers.some(({ code }) => code === 'quality') ? 'blocks' : 'lets it through',
  };
}

export default async function run(args) {
  const { values } = parseArgs({
    args,
    options: { ...MODEL_OPTION, conversations: { type: 'string', default: '40' } },
  });
  const reins = await startReins();
  let model;
  try {
    model = await connectModel(reins, values.model);
    const results = {};
    for (const variant of VARIANTS)
      results[variant.id] = await attempt(reins, model.use, Number(values.conversations), variant);
    console.table(results);
  } finally {
    await Promise.all([reins.stop(), model?.stop()]);
  }
}
