import { Agent, run, tool } from '@openai/agents';
import { z } from 'zod';

const findOrder = tool({
  name: 'find_order',
  description: 'Looks an order up.',
  parameters: z.object({ order: z.string() }),
  execute: async ({ order }) => `${order} is in Leeds`,
});
const agent = new Agent({ name: 'Shop', instructions: 'You answer for a kettle shop.', tools: [findOrder] });

console.log((await run(agent, 'Where is order A100?')).finalOutput);

for await (const piece of (await run(agent, 'Where is order A100?', { stream: true })).toTextStream())
  process.stdout.write(piece);
console.log();
