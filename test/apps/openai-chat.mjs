import OpenAI from 'openai';
import { zodResponseFormat } from 'openai/helpers/zod';
import { z } from 'zod';

const client = new OpenAI();
const model = 'gpt-4o';
const messages = [
  { role: 'developer', content: 'You answer for a kettle shop.' },
  { role: 'user', content: 'Where is order A100?' },
];

const completion = await client.chat.completions.create({ model, messages });
console.log(completion.choices[0].message.content);

for await (const chunk of await client.chat.completions.create({ model, messages, stream: true }))
  process.stdout.write(chunk.choices[0]?.delta?.content ?? '');
console.log();

const response_format = zodResponseFormat(z.object({ order: z.enum(['A100']) }), 'order');
const parsed = await client.chat.completions.parse({ model, messages, response_format });
console.log(parsed.choices[0].message.parsed.order);
