import type { Item } from '../api';
import { defineMessages } from '../i18n';

export type ProviderOutput = Item<'GET /providers'>;
export type ModelOutput = Item<'GET /models'>;

export const kindNames = defineMessages({
  openai: { en: 'OpenAI or compatible', zh: 'OpenAI 或兼容接口' },
  deepseek: { en: 'DeepSeek', zh: 'DeepSeek' },
  qwen: { en: 'Qwen', zh: '通义千问' },
  azure: { en: 'Azure OpenAI', zh: 'Azure OpenAI' },
  ollama: { en: 'Ollama', zh: 'Ollama' },
  llamacpp: { en: 'llama.cpp', zh: 'llama.cpp' },
  vllm: { en: 'vLLM', zh: 'vLLM' },
  anthropic: { en: 'Anthropic', zh: 'Anthropic' },
  gemini: { en: 'Gemini', zh: 'Gemini' },
});

export const providerMessages = defineMessages({
  title: { en: 'Providers', zh: '模型服务' },
  intro: {
    en: 'Where models run. Keys are encrypted, and never shown again.',
    zh: '模型运行的地方。密钥加密保存，之后不会再显示。',
  },
  add: { en: 'Add provider', zh: '添加模型服务' },
  editTitle: (id: string) => ({ en: `Edit ${id}`, zh: `编辑 ${id}` }),
  kind: { en: 'Kind', zh: '类型' },
  id: { en: 'Id', zh: 'ID' },
  idHint: (id: string) => ({ en: `Prompts name its models as ${id}/model-name.`, zh: `在提示词中写作 ${id}/模型名。` }),
  idTaken: { en: 'Another provider has this id.', zh: '已有同名的模型服务。' },
  address: { en: 'Address', zh: '地址' },
  key: { en: 'API key', zh: 'API 密钥' },
  keyKept: { en: 'Leave it empty to keep the stored key.', zh: '留空则沿用已保存的密钥。' },
  keyAgain: {
    en: 'The stored key is never sent to another address. Enter it again, or leave this empty for none.',
    zh: '已保存的密钥不会发送到其他地址。请重新填写；留空表示不使用密钥。',
  },
  keyOptional: { en: 'A local server may need none.', zh: '本地服务可以不填。' },
  keyStored: { en: 'Key stored', zh: '已保存密钥' },
  needsKey: { en: 'Enter its key again', zh: '请重新填写密钥' },
  noKey: { en: 'No key', zh: '无密钥' },
  builtIn: { en: 'Built in', zh: '内置' },
  practiceHint: {
    en: 'Not a language model: it repeats the nearest example, so you can try everything without a key.',
    zh: '它不是真正的大模型，只会照搬最相近的示例，方便你在没有密钥时试用全部功能。',
  },
  removeHint: {
    en: 'Its key is deleted, and neither prompts nor apps can call its models any more.',
    zh: '其密钥将被删除，提示词和应用都将无法再调用它的模型。',
  },
  openKeys: { en: 'Open the keys', zh: '查看密钥' },
  removeAnyway: { en: 'Remove anyway', zh: '仍要移除' },

  test: { en: 'Test', zh: '测试' },
  testTitle: (id: string) => ({ en: `Test ${id}`, zh: `测试 ${id}` }),
  connecting: { en: 'Connecting…', zh: '正在连接…' },
  connected: (time: string, models: number) => ({
    en: `Connected in ${time}. Models offered: ${models}.`,
    zh: `连接成功，用时 ${time}，共有 ${models} 个模型。`,
  }),
  notListed: { en: 'Could not list its models', zh: '无法获取模型列表' },
  tryModel: { en: 'Try a model', zh: '试调用一个模型' },
  tryHint: { en: 'Sends one short message, which the provider bills.', zh: '将发送一条简短消息，模型服务会照常计费。' },
  answered: (time: string) => ({ en: `Answered in ${time}`, zh: `已回复，用时 ${time}` }),
  useAs: { en: 'In a prompt', zh: '在提示词中填写' },

  models: { en: 'Models', zh: '模型' },
  modelsHint: {
    en: 'A circuit breaker moves traffic to the fallback while a model fails, and back once it recovers.',
    zh: '模型持续出错时，熔断器会把流量转到备用模型，恢复后自动切回。',
  },
  noModels: { en: 'No model has been called yet', zh: '还没有调用过模型' },
  noModelsHint: { en: 'Each appears here after its first call.', zh: '模型首次被调用后会显示在这里。' },
  breaker: { en: 'Breaker', zh: '熔断器' },
  closed: { en: 'Serving', zh: '正常' },
  open: { en: 'Tripped', zh: '已熔断' },
  half_open: { en: 'Probing', zh: '试探恢复中' },
  heldOpen: { en: 'Switched off', zh: '已手动停用' },
  heldClosed: { en: 'Held on', zh: '已强制启用' },
  recent: { en: 'Last 5 minutes', zh: '最近 5 分钟' },
  failedOf: (failures: string, calls: string) => ({
    en: `${failures} of ${calls} failed`,
    zh: `${calls} 次中失败 ${failures} 次`,
  }),
  noCalls: { en: 'No calls', zh: '没有调用' },
  switchAuto: { en: 'Let the breaker decide', zh: '由熔断器自动判断' },
  switchOpen: { en: 'Switch off', zh: '停用' },
  switchClosed: { en: 'Hold on, even if it fails', zh: '强制启用（不熔断）' },
  offTitle: (model: string) => ({ en: `Switch off ${model}?`, zh: `停用 ${model}？` }),
  offHint: {
    en: 'In every environment, its traffic goes to the fallback at once. Prompts without one will fail.',
    zh: '所有环境中的流量会立即转到备用模型；没有备用模型的提示词将无法回复。',
  },
  price: { en: 'Price in / out', zh: '价格（输入 / 输出）' },
  setPrice: { en: 'Set a price', zh: '设置价格' },
  noPrice: { en: 'No price', zh: '未设置' },
  priceHint: {
    en: 'For a million tokens, in one currency for the whole project. It applies from now on, and spend limits count only models with a price.',
    zh: '每百万 token 的价格，整个项目请使用同一种货币。从现在起生效；费用上限只统计已设置价格的模型。',
  },
  input: { en: 'Input', zh: '输入' },
  output: { en: 'Output', zh: '输出' },
  cachedInput: { en: 'Cached input', zh: '缓存命中的输入' },

  usage: { en: 'Tokens and cost', zh: '用量与费用' },
  groupBy: { en: 'Group by', zh: '分组方式' },
  byKey: { en: 'Key', zh: '密钥' },
  days: (days: number) =>
    days === 1 ? { en: 'Today (UTC)', zh: '今天（UTC）' } : { en: `${days} days`, zh: `近 ${days} 天` },
  calls: { en: 'Calls', zh: '调用次数' },
  fromCache: (hits: string) => ({ en: `${hits} from the cache`, zh: `${hits} 次命中缓存` }),
  inputTokens: { en: 'Tokens in', zh: '输入 token' },
  outputTokens: { en: 'Tokens out', zh: '输出 token' },
  share: { en: 'Share of tokens', zh: 'token 占比' },
  unnamed: { en: 'Playground, sandbox and others', zh: '试验台、沙盒测试等' },
  noUsage: { en: 'No calls in this period', zh: '这段时间没有调用' },
});
