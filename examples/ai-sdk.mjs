// npm install ai @ai-sdk/openai-compatible
// REINS_KEY=<runtime key> node ai-sdk.mjs
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { generateText, streamText } from 'ai';

const { REINS_URL = 'http://127.0.0.1:3000', REINS_KEY } = process.env;
const reins = createOpenAICompatible({ name: 'reins', baseURL: `${REINS_URL}/v1`, apiKey: REINS_KEY });
const turn = {
  model: reins('support'), // The prompt's id.
  // What stands under the provider's name is added to the request's body.
  providerOptions: {
    reins: {
      user: 'customer-42',
      reins: { conversation: crypto.randomUUID(), input: { shop: '宁波店' }, facts: { vip: true } },
    },
  },
};

const { text, response } = await generateText({ ...turn, prompt: '能退货吗？' });
console.log(text);
console.log(`bundle ${response.headers['x-reins-bundle']}`);

// Reins keeps the history, so only the new message is sent. `textStream` would hide a reply that failed halfway.
for await (const part of streamText({ ...turn, prompt: '运费谁出？' }).fullStream) {
  if (part.type === 'error') throw part.error;
  if (part.type === 'text-delta') process.stdout.write(part.text);
}
console.log();
