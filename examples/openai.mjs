// npm install openai
// REINS_KEY=<runtime key> node openai.mjs
import OpenAI from 'openai';

const { REINS_URL = 'http://127.0.0.1:3000', REINS_KEY } = process.env;
const client = new OpenAI({ baseURL: `${REINS_URL}/v1`, apiKey: REINS_KEY });
const turn = {
  model: 'support', // The prompt's id.
  user: 'customer-42',
  reins: { conversation: crypto.randomUUID(), input: { shop: '宁波店' }, facts: { vip: true } },
};

const { data, response } = await client.chat.completions
  .create({ ...turn, messages: [{ role: 'user', content: '能退货吗？' }] })
  .withResponse();
console.log(data.choices[0].message.content);
console.log(`bundle ${response.headers.get('x-reins-bundle')}`);

// Reins keeps the history, so only the new message is sent.
const stream = await client.chat.completions.create({
  ...turn,
  messages: [{ role: 'user', content: '运费谁出？' }],
  stream: true,
});
for await (const chunk of stream) process.stdout.write(chunk.choices[0]?.delta.content ?? '');
console.log();
