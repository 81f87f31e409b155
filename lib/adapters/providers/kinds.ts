export const PROVIDER_KINDS = [
  'openai',
  'deepseek',
  'qwen',
  'azure',
  'ollama',
  'llamacpp',
  'vllm',
  'anthropic',
  'gemini',
] as const;
export type ProviderKind = (typeof PROVIDER_KINDS)[number];
