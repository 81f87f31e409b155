/** Snippets call as this user, which is how the page knows their request among real traffic. */
export const TEST_USER = 'test-user';

type Call = { baseUrl: string; key: string; prompt: string; question: string; input?: object };

/** Inside single quotes a shell reads nothing but the closing quote. */
const shellQuote = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

// A JSON string is a valid literal in both Python and JavaScript.
const literal = JSON.stringify;
const PYTHON_WORDS = new Map(Object.entries({ true: 'True', false: 'False', null: 'None' }));

/** Python spells three of JSON's words differently. */
const pythonLiteral = (value: object) =>
  literal(value).replace(/"(?:\\.|[^"\\])*"|true|false|null/g, (word) => PYTHON_WORDS.get(word) ?? word);

export const SNIPPETS = {
  curl: ({ baseUrl, key, prompt, question, input }: Call) => `curl ${shellQuote(`${baseUrl}/chat/completions`)} \\
  -H ${shellQuote(`Authorization: Bearer ${key}`)} \\
  -H 'Content-Type: application/json' \\
  -d ${shellQuote(`{
    "model": ${literal(prompt)},
    "user": "${TEST_USER}",${input ? `\n    "reins": {"input": ${literal(input)}},` : ''}
    "messages": [{"role": "user", "content": ${literal(question)}}]
  }`)}`,

  Python: ({ baseUrl, key, prompt, question, input }: Call) => `# pip install openai
from openai import OpenAI

client = OpenAI(base_url=${literal(baseUrl)}, api_key=${literal(key)})

reply = client.chat.completions.create(
    model=${literal(prompt)},
    user="${TEST_USER}",${input ? `\n    extra_body={"reins": {"input": ${pythonLiteral(input)}}},` : ''}
    messages=[{"role": "user", "content": ${literal(question)}}],
)
print(reply.choices[0].message.content)`,

  'Node.js': ({ baseUrl, key, prompt, question, input }: Call) => `// npm install openai, then save this as reply.mjs
import OpenAI from "openai";

const client = new OpenAI({ baseURL: ${literal(baseUrl)}, apiKey: ${literal(key)} });

const reply = await client.chat.completions.create({
  model: ${literal(prompt)},
  user: "${TEST_USER}",${input ? `\n  reins: { input: ${literal(input)} },` : ''}
  messages: [{ role: "user", content: ${literal(question)} }],
});
console.log(reply.choices[0].message.content);`,

  'Reins SDK': ({ baseUrl, key, prompt, question, input }: Call) => `// Save this as reply.mjs where Reins is installed
import { Reins } from "reins/client";

const reins = new Reins({ url: ${literal(baseUrl)}, key: ${literal(key)} });

const reply = await reins.chat(${literal(prompt)}, {
  user: "${TEST_USER}",${input ? `\n  input: ${literal(input)},` : ''}
  messages: [{ role: "user", content: ${literal(question)} }],
});
console.log(reply.text);`,

  'AI SDK': ({ baseUrl, key, prompt, question, input }: Call) => `// npm install ai @ai-sdk/openai-compatible
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { generateText } from "ai";

const reins = createOpenAICompatible({
  name: "reins",
  baseURL: ${literal(baseUrl)},
  apiKey: ${literal(key)},
});

const { text } = await generateText({
  model: reins(${literal(prompt)}),
  providerOptions: { reins: { user: "${TEST_USER}"${input ? `, reins: { input: ${literal(input)} }` : ''} } },
  prompt: ${literal(question)},
});
console.log(text);`,

  LangChain: ({ baseUrl, key, prompt, question, input }: Call) => `// npm install @langchain/openai @langchain/core
import { ChatOpenAI } from "@langchain/openai";

const model = new ChatOpenAI({
  model: ${literal(prompt)},
  user: "${TEST_USER}",${input ? `\n  modelKwargs: { reins: { input: ${literal(input)} } },` : ''}
  apiKey: ${literal(key)},
  configuration: { baseURL: ${literal(baseUrl)} },
});

const reply = await model.invoke(${literal(question)});
console.log(reply.text);`,
};
export type SnippetLanguage = keyof typeof SNIPPETS;
