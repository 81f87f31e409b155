// REINS_KEY=<runtime key> node sdk.mjs
import { Reins } from 'reins/client';

const reins = new Reins(); // Reads REINS_URL and REINS_KEY.
const turn = { user: 'customer-42', input: { shop: '宁波店' }, facts: { vip: true } };
const conversation = crypto.randomUUID();

const reply = await reins.chat('support', {
  ...turn,
  conversation,
  messages: [{ role: 'user', content: '能退货吗？' }],
});
console.log(reply.text);
console.log(`bundle ${reply.bundle}`);

// Reins keeps the history, so only the new message is sent.
const stream = await reins.stream('support', {
  ...turn,
  conversation,
  messages: [{ role: 'user', content: '运费谁出？' }],
});
for await (const text of stream) process.stdout.write(text);
console.log();
await reins.feedback({ requestId: stream.requestId, rating: 'up' });

// To call the model yourself: the released prompt, rendered in this process.
const { model, messages } = await reins.render('support', {
  ...turn,
  messages: [{ role: 'user', content: '能开发票吗？' }],
});
console.log(`${model} would be told: ${messages[0].content}`);
