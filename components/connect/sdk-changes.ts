type Target = { origin: string; key: string };

export const LANGUAGES = ['Node.js', 'Python'] as const;
export type Language = (typeof LANGUAGES)[number];

type Sdk = {
  name: string;
  /** Where the app makes its client, with the two lines that change. */
  code: Partial<Record<Language, (target: Target) => string>>;
  /** The same change, for an app that leaves both to its environment. */
  variables(target: Target): Record<string, string>;
};

// A JSON string is a valid literal in both Python and JavaScript.
const literal = JSON.stringify;
const v1 = (origin: string) => literal(`${origin}/v1`);
const openAiVariables = ({ origin, key }: Target) => ({ OPENAI_BASE_URL: `${origin}/v1`, OPENAI_API_KEY: key });

/** What an existing app changes, by the SDK that it uses. */
export const SDKS = {
  openai: {
    name: 'OpenAI',
    variables: openAiVariables,
    code: {
      'Node.js': ({ origin, key }) => `const client = new OpenAI({
  baseURL: ${v1(origin)},
  apiKey: ${literal(key)},
});`,
      Python: ({ origin, key }) => `client = OpenAI(
    base_url=${v1(origin)},
    api_key=${literal(key)},
)`,
    },
  },
  anthropic: {
    name: 'Anthropic',
    variables: ({ origin, key }) => ({ ANTHROPIC_BASE_URL: origin, ANTHROPIC_API_KEY: key }),
    code: {
      'Node.js': ({ origin, key }) => `const client = new Anthropic({
  baseURL: ${literal(origin)},
  apiKey: ${literal(key)},
});`,
      Python: ({ origin, key }) => `client = Anthropic(
    base_url=${literal(origin)},
    api_key=${literal(key)},
)`,
    },
  },
  ai: {
    name: 'Vercel AI SDK',
    variables: openAiVariables,
    code: {
      'Node.js': ({ origin, key }) => `const openai = createOpenAI({
  baseURL: ${v1(origin)},
  apiKey: ${literal(key)},
});`,
    },
  },
  langchain: {
    name: 'LangChain',
    variables: openAiVariables,
    code: {
      'Node.js': ({ origin, key }) => `const model = new ChatOpenAI({
  model: "gpt-4o", // yours, as it is
  configuration: { baseURL: ${v1(origin)} },
  apiKey: ${literal(key)},
});`,
      Python: ({ origin, key }) => `model = ChatOpenAI(
    model="gpt-4o",  # yours, as it is
    base_url=${v1(origin)},
    api_key=${literal(key)},
)`,
    },
  },
  agents: {
    name: 'Agents SDK',
    // It uploads its own traces to OpenAI with OPENAI_API_KEY, which would now be the key to Reins.
    variables: (target) => ({ ...openAiVariables(target), OPENAI_AGENTS_DISABLE_TRACING: '1' }),
    code: {
      'Node.js': ({ origin, key }) => `import { setDefaultOpenAIClient } from "@openai/agents";
import OpenAI from "openai";

setDefaultOpenAIClient(new OpenAI({
  baseURL: ${v1(origin)},
  apiKey: ${literal(key)},
}));`,
      Python: ({ origin, key }) => `from agents import set_default_openai_client
from openai import AsyncOpenAI

set_default_openai_client(AsyncOpenAI(
    base_url=${v1(origin)},
    api_key=${literal(key)},
), use_for_tracing=False)`,
    },
  },
} satisfies Record<string, Sdk>;
export type SdkId = keyof typeof SDKS;
export const SDK_IDS = Object.keys(SDKS) as SdkId[];

export const codeFor = (sdk: SdkId, language: Language, target: Target) => (SDKS[sdk] as Sdk).code[language]?.(target);

/** As the lines of a `.env` file. */
export const variablesFor = (sdk: SdkId, target: Target) =>
  Object.entries(SDKS[sdk].variables(target))
    .map(([name, value]) => `${name}=${value}`)
    .join('\n');
