// npm install @langchain/openai @langchain/core
// REINS_KEY=<runtime key> node langchain.mjs
import { ChatOpenAI } from '@langchain/openai';

const { REINS_URL = 'http://127.0.0.1:3000', REINS_KEY } = process.env;
const model = new ChatOpenAI({
  model: 'support', // The prompt's id.
  apiKey: REINS_KEY,
  configuration: { baseURL: `${REINS_URL}/v1` },
  user: 'customer-42',
  modelKwargs: { reins: { conversation: crypto.randomUUID(), input: { shop: '宁波店' }, facts: { vip: true } } },
});

const reply = await model.invoke('能退货吗？');
console.log(reply.text);

// Reins keeps the history, so only the new message is sent.
for await (const chunk of await model.stream('运费谁出？')) process.stdout.write(chunk.text);
console.log();
