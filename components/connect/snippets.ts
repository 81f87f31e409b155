/** Snippets call as this user, which is how the page knows their request among real traffic. */
export const TEST_USER = 'test-user';

export type Call = { baseUrl: string; key: string; prompt: string; question: string };

/** Inside single quotes a shell reads nothing but the closing quote. */
export const shellQuote = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

// A JSON string is a valid literal in both Python and JavaScript.
const literal = JSON.stringify;

export const SNIPPETS = {
  curl: ({ baseUrl, key, prompt, question }: Call) => `curl ${shellQuote(`${baseUrl}/chat/completions`)} \\
  -H ${shellQuote(`Authorization: Bearer ${key}`)} \\
  -H 'Content-Type: application/json' \\
  -d ${shellQuote(`{
    "model": ${literal(prompt)},
    "user": "${TEST_USER}",
    "messages": [{"role": "user", "content": ${literal(question)}}]
  }`)}`,

  Python: ({ baseUrl, key, prompt, question }: Call) => `# pip install openai
from openai import OpenAI

client = OpenAI(base_url=${literal(baseUrl)}, api_key=${literal(key)})

reply = client.chat.completions.create(
    model=${literal(prompt)},
    user="${TEST_USER}",
    messages=[{"role": "user", "content": ${literal(question)}}],
)
print(reply.choices[0].message.content)`,

  'Node.js': ({ baseUrl, key, prompt, question }: Call) => `// npm install openai, then save this as reply.mjs
import OpenAI from "openai";

const client = new OpenAI({ baseURL: ${literal(baseUrl)}, apiKey: ${literal(key)} });

const reply = await client.chat.completions.create({
  model: ${literal(prompt)},
  user: "${TEST_USER}",
  messages: [{ role: "user", content: ${literal(question)} }],
});
console.log(reply.choices[0].message.content);`,
};
export type Language = keyof typeof SNIPPETS;
