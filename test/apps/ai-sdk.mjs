import { openai } from '@ai-sdk/openai';
import { embed, generateText, Output, stepCountIs, streamText, tool } from 'ai';
import { z } from 'zod';

const call = { model: openai('gpt-4o'), system: 'You answer for a kettle shop.', prompt: 'Where is order A100?' };
const Order = z.object({ order: z.string() });

console.log((await generateText(call)).text);
console.log((await generateText({ ...call, output: Output.object({ schema: Order }) })).output.order);

const find_order = tool({ inputSchema: Order, execute: async ({ order }) => `${order} is in Leeds` });
for await (const piece of streamText({ ...call, tools: { find_order }, stopWhen: stepCountIs(5) }).textStream)
  process.stdout.write(piece);
console.log();

console.log((await embed({ model: openai.embedding('text-embedding-3-small'), value: 'kettle' })).embedding.join());
