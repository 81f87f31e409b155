import OpenAI from 'openai';
import { zodTextFormat } from 'openai/helpers/zod';
import { z } from 'zod';

const client = new OpenAI();
const call = { model: 'gpt-4o', instructions: 'You answer for a kettle shop.' };

const first = await client.responses.create({ ...call, input: 'Where is order A100?' });
console.log(first.output_text);

const stream = await client.responses.create({
  ...call,
  input: 'Are you sure?',
  previous_response_id: first.id,
  stream: true,
});
for await (const event of stream) if (event.type === 'response.output_text.delta') process.stdout.write(event.delta);
console.log();

const format = zodTextFormat(z.object({ order: z.enum(['A100']) }), 'order');
const parsed = await client.responses.parse({ ...call, input: 'Where is order A100?', text: { format } });
console.log(parsed.output_parsed.order);
