import { customersOf } from '../../test/real/customers.mjs';
import { ok } from '../../test/support/session.mjs';
import { until } from '../../test/support/until.mjs';
import { seeded } from '../support/random.mjs';
import { share } from '../support/real-model.mjs';
import { readLabelled } from '../support/tables.mjs';

const SHOWN = 8;

/** A data set is often sorted by label, so its first rows would be no sample. */
function sample(rows, count) {
  const random = seeded(1);
  const drawn = rows.map((row) => ({ row, draw: random() })).sort((a, b) => a.draw - b.draw);
  return drawn.slice(0, count).map(({ row }) => row);
}

/** Each query is another customer's, and every second one is streamed. */
async function ask(customer, queries) {
  const turns = [];
  for (const [at, { input }] of queries.entries()) {
    const turn = await customer('intents', `customer-${at}`)(input, { stream: at % 2 === 1 }).catch((error) => ({
      error,
    }));
    if (turn.error || at < SHOWN) console.log(`${input} → ${turn.error?.message ?? JSON.stringify(turn.text)}`);
    if (turns.push(turn) % 50 === 0) console.error(`${turns.length} of ${queries.length}`);
  }
  return turns;
}

async function printArms(reins, answered) {
  async function figuresOf(arm) {
    const { items } = await ok(reins.admin.get(`/ratios?prompt=intents&environment=production&arm=${arm}`));
    return items.map((figures) => ({ arm, ...figures }));
  }
  const arms = await until('the ratios', async () => {
    const found = (await Promise.all(['live', 'canary'].map(figuresOf))).flat();
    return found.reduce((sum, { turns }) => sum + turns, 0) >= answered && found;
  });
  const shown = ({ count, total, countBeforeGuards }) =>
    share(count, total) + (countBeforeGuards === count ? '' : `, ${countBeforeGuards} before guards`);
  const cells = ({ turns, ratios }) => ({
    turns,
    ...Object.fromEntries(['error', 'emoji', 'repeat', 'contextKeptOut'].map((name) => [name, shown(ratios[name])])),
    'redraws a second': ratios.redraws.total ? (ratios.redraws.count / ratios.redraws.total).toFixed(1) : '–',
  });
  console.table(Object.fromEntries(arms.map((figures) => [figures.arm, cells(figures)])));
}

async function printCacheHits(say, queries) {
  const turns = {};
  for (const [at, { input }] of queries.entries()) {
    const { usage } = await say(input);
    turns[`turn ${at + 1}`] = { sent: usage.prompt_tokens, cached: usage.prompt_tokens_details.cached_tokens };
  }
  console.table(turns);
  const sum = (part) => Object.values(turns).reduce((total, turn) => total + turn[part], 0);
  console.log(`Tokens read from the server's prefix cache: ${share(sum('cached'), sum('sent'))}`);
}

/** Replays a sample of a file's queries through the official client, then ten of them as one conversation. */
export async function replayOnModel(reins, file, count, canary) {
  const customer = await customersOf(reins, 'production');
  const rows = readLabelled(file);
  const turns = await ask(customer, sample(rows, count));
  const errors = turns.filter(({ error }) => error).length;
  const { state } = await ok(reins.admin.get(`/releases/${canary.id}`));
  console.log(`Turns: ${turns.length}. Errors: ${errors}. The second release is now: ${state}.`);
  await printArms(reins, turns.length - errors);
  await printCacheHits(customer('intents', 'regular'), sample(rows, 10));
  if (errors) process.exitCode = 1;
}
