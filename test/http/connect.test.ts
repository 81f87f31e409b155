import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { codeFor, SDK_IDS, variablesFor } from '../../components/connect/sdk-changes';
import { startRuntime } from '../support/runtime.mjs';
import { ok } from '../support/session.mjs';

const MESSAGES = '[{"role": "user", "content": "Hi"}]';

/** The rest of an app: its imports, its client as the environment alone sets it up, and its calls. */
const APPS = {
  openai: {
    imports: 'import OpenAI from "openai";',
    plain: 'const client = new OpenAI();',
    ask: `console.log((await client.chat.completions.create({ model: "gpt-4o", messages: ${MESSAGES} })).choices[0].message.content);
      console.log((await client.responses.create({ model: "gpt-4o", input: "Hi" })).output_text);`,
  },
  anthropic: {
    imports: 'import Anthropic from "@anthropic-ai/sdk";',
    plain: 'const client = new Anthropic();',
    ask: `console.log((await client.messages.create({ model: "gpt-4o", max_tokens: 9, messages: ${MESSAGES} })).content[0].text);`,
  },
  ai: {
    imports: 'import { createOpenAI } from "@ai-sdk/openai"; import { generateText } from "ai";',
    plain: 'const openai = createOpenAI();',
    ask: 'console.log((await generateText({ model: openai("gpt-4o"), prompt: "Hi" })).text);',
  },
  langchain: {
    imports: 'import { ChatOpenAI } from "@langchain/openai";',
    plain: 'const model = new ChatOpenAI({ model: "gpt-4o" });',
    ask: 'console.log((await model.invoke("Hi")).text);',
  },
  agents: {
    imports: 'import { Agent, OpenAIProvider, Runner } from "@openai/agents";',
    plain: '',
    // The default provider is the same, but would keep the client of the first run.
    ask: `console.log((await new Runner({ modelProvider: new OpenAIProvider() })
      .run(new Agent({ name: "a", model: "gpt-4o" }), "Hi")).finalOutput);`,
  },
};

let rt;
beforeAll(async () => {
  rt = await startRuntime();
  rt.mock.reply('Hello');
});
afterAll(() => rt.stop());

// One app runs twice: on the variables with one key, and then on the changed lines with another.
test.each(SDK_IDS)('the change that Connect shows an existing app works with %s', async (sdk) => {
  const { imports, plain, ask } = APPS[sdk];
  const keys = [await rt.reins.key({ provider: 'main' }), await rt.reins.key({ provider: 'main' })];
  const [inVariables, inCode] = keys.map(({ key }) => ({ origin: rt.reins.url, key }));
  const variables = variablesFor(sdk, inVariables)
    .split('\n')
    .map((line) => line.split('='));
  const env = { ...process.env, ...Object.fromEntries(variables) };
  const script = [imports, `{ ${plain} ${ask} }`, codeFor(sdk, 'Node.js', inCode), ask].join('\n');
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], { env });
  const calls = sdk === 'openai' ? 2 : 1;
  expect(stdout).toBe('Hello\n'.repeat(2 * calls));
  for (const { id } of keys)
    expect((await ok(rt.reins.admin.get(`/turns?key=${id}&provider=main`))).items).toHaveLength(calls);
});
