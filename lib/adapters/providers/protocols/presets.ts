import type { ProviderKind } from '../kinds';
import { anthropic } from './anthropic';
import { gemini } from './gemini';
import { openAi } from './openai';
import type { Protocol } from './protocol';

/** Each kind's protocol, and its address where that is the same for everyone. */
export const PRESETS: Record<ProviderKind, { baseUrl?: string; protocol: Protocol }> = {
  openai: { baseUrl: 'https://api.openai.com/v1', protocol: openAi() },
  deepseek: { baseUrl: 'https://api.deepseek.com/v1', protocol: openAi() },
  qwen: { baseUrl: 'https://dashscope.aliyuncs.com/compatible-mode/v1', protocol: openAi({ embeddingBatch: 10 }) },
  azure: { protocol: openAi({ keyHeader: 'api-key' }) },
  ollama: { baseUrl: 'http://127.0.0.1:11434/v1', protocol: openAi() },
  llamacpp: { baseUrl: 'http://127.0.0.1:8080/v1', protocol: openAi() },
  vllm: { baseUrl: 'http://127.0.0.1:8000/v1', protocol: openAi() },
  anthropic: { baseUrl: 'https://api.anthropic.com/v1', protocol: anthropic },
  gemini: { baseUrl: 'https://generativelanguage.googleapis.com/v1beta', protocol: gemini },
};
