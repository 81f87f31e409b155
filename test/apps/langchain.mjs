import { ChatPromptTemplate } from '@langchain/core/prompts';
import { tool } from '@langchain/core/tools';
import { ChatOpenAI, OpenAIEmbeddings } from '@langchain/openai';
import { z } from 'zod';

const model = new ChatOpenAI({ model: 'gpt-4o' });
const Order = z.object({ order: z.string() });
const template = ChatPromptTemplate.fromMessages([
  ['system', 'You answer for a kettle shop.'],
  ['user', 'Where is order {order}?'],
]);
const messages = await template.formatMessages({ order: 'A100' });

for await (const chunk of await model.stream(messages)) process.stdout.write(chunk.text);
console.log();
console.log((await model.withStructuredOutput(Order).invoke(messages)).order);

const findOrder = tool(({ order }) => `${order} is in Leeds`, { name: 'find_order', schema: Order });
const withTools = model.bindTools([findOrder]);
const asked = await withTools.invoke(messages);
console.log((await withTools.invoke([...messages, asked, await findOrder.invoke(asked.tool_calls[0])])).text);

console.log((await new OpenAIEmbeddings({ model: 'text-embedding-3-small' }).embedQuery('kettle')).join());
