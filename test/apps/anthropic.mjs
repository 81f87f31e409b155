import Anthropic from '@anthropic-ai/sdk';

const client = new Anthropic();
const call = { model: 'claude-opus-4-6', max_tokens: 1024, system: 'You answer for a kettle shop.' };
const messages = [{ role: 'user', content: 'Where is order A100?' }];

console.log((await client.messages.create({ ...call, messages })).content[0].text);
console.log(await client.messages.stream({ ...call, messages }).finalText());

const input_schema = { type: 'object', properties: { order: { type: 'string' } }, required: ['order'] };
const tools = [{ name: 'find_order', description: 'Looks an order up.', input_schema }];
const { content } = await client.messages.create({ ...call, messages, tools });
const use = content.find(({ type }) => type === 'tool_use');
messages.push(
  { role: 'assistant', content },
  { role: 'user', content: [{ type: 'tool_result', tool_use_id: use.id, content: `${use.input.order} is in Leeds` }] },
);
console.log((await client.messages.create({ ...call, messages, tools })).content[0].text);
