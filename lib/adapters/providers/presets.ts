import { anthropic } from './anthropic';
import { gemini } from './gemini';
import { openAi } from './openai';
import type { Protocol, ProviderKind } from './protocol';

/** Each kind's protocol, and its address where that is the same for everyone. */
export const PRESETS: Record<ProviderKind, { baseUrl?: string; protocol(address: URL): Protocol }> = {
  openai: {
    baseUrl: 'https://api.openai.com/v1',
    // This kind also stands for any compatible server, most of which know only max_tokens.
    protocol: ({ hostname }) => openAi(hostname === 'api.openai.com' ? { limit: 'max_completion_tokens' } : {}),
  },
  deepseek: {
    baseUrl: 'https://api.deepseek.com/v1',
    protocol: () => openAi({ limit: 'max_tokens', wantsReasoning: true, systemOnly: true }),
  },
  qwen: {
    baseUrl: 'https://dashscope.aliyuncs.com/compatible-mode/v1',
    protocol: () => openAi({ limit: 'max_tokens', systemOnly: true, embeddingBatch: 10 }),
  },
  azure: { protocol: () => openAi({ limit: 'max_completion_tokens', keyHeader: 'api-key' }) },
  ollama: { baseUrl: 'http://127.0.0.1:11434/v1', protocol: () => openAi({ limit: 'max_tokens', systemOnly: true }) },
  vllm: { baseUrl: 'http://127.0.0.1:8000/v1', protocol: () => openAi({ systemOnly: true }) },
  anthropic: { baseUrl: 'https://api.anthropic.com/v1', protocol: () => anthropic },
  gemini: { baseUrl: 'https://generativelanguage.googleapis.com/v1beta', protocol: () => gemini },
};
