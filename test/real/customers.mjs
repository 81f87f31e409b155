import OpenAI from 'openai';

/** `customer(prompt, user)` gives `say(text, fields)`, which is a turn of that user's conversation in the official client. */
export async function customersOf(reins, environment = 'staging') {
  const { key } = await reins.key({ environment });
  const client = new OpenAI({ baseURL: `${reins.url}/v1`, apiKey: key, maxRetries: 0 });
  return (model, user) =>
    async (content, { stream = false, ...fields } = {}) => {
      const messages = [{ role: 'user', content }];
      const body = { model, user, messages, reins: { conversation: user }, max_tokens: 12, ...fields };
      const { data, response } = await client.chat.completions
        .create({ ...body, ...(stream && { stream, stream_options: { include_usage: true } }) })
        .withResponse();
      const served = { arm: response.headers.get('x-reins-arm'), bundle: response.headers.get('x-reins-bundle') };
      const reply = { text: '', reasoning: '', finishes: [], ...served };
      for await (const { choices, usage } of stream ? data : [data]) {
        const { message, delta = message, finish_reason: finish } = choices[0] ?? {};
        reply.text += delta?.content ?? '';
        reply.reasoning += delta?.reasoning_content ?? '';
        if (finish) reply.finishes.push(finish);
        reply.usage = usage ?? reply.usage;
      }
      return reply;
    };
}
