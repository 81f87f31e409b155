import type { Wording } from '../wording';

/** What people who never read YAML call each key of the prompt file, and each value that is a keyword. */
const LABELS: Record<string, [en: string, zh: string]> = {
  id: ['ID', 'ID'],
  name: ['name', '名称'],
  description: ['description', '说明'],
  version: ['version label', '版本标签'],
  tags: ['tags', '标签'],
  messages: ['instructions', '指令'],
  role: ['speaker', '角色'],
  content: ['text', '内容'],
  system: ['instruction', '指令'],
  user: ['customer', '客户'],
  assistant: ['bot', '机器人'],
  model: ['model', '模型'],
  use: ['model', '模型'],
  fallback: ['fallback', '备用'],
  temperature: ['temperature', '温度'],
  timeout: ['timeout', '超时时间'],
  retries: ['retries', '重试次数'],
  breaker: ['circuit breaker', '熔断'],
  examples: ['examples', '示例'],
  knowledge: ['knowledge', '知识'],
  cases: ['cases', '测试用例'],
  corpus: ['corpus', '语料'],
  top: ['rows shown', '选用行数'],
  style: ['style', '风格'],
  emoji_share: ['emoji share', '可用表情的会话比例'],
  input_schema: ['variables', '变量'],
  routing_rules: ['routing rules', '转接规则'],
  intent_model: ['model that judges intent', '判断意图的模型'],
  safety_constraints: ['safety constraints', '安全约束'],
  prohibited_words: ['prohibited words', '违禁词'],
  words: ['words', '词语'],
  actions: ['actions', '动作'],
};

/** One item of a list. */
const ITEMS: Record<string, [en: string, zh: string]> = {
  messages: ['message', '消息'],
  input_schema: ['variable', '变量'],
  routing_rules: ['routing rule', '转接规则'],
  safety_constraints: ['constraint', '安全约束'],
  constraints: ['constraint', '约束'],
  actions: ['action', '动作'],
  steps: ['step', '步骤'],
  plugins: ['plugin', '插件'],
};

const lookUp = (table: typeof LABELS, key: string): Wording | undefined => {
  const [en, zh] = Object.hasOwn(table, key) ? (table[key] ?? []) : [];
  return en && zh ? { en, zh } : undefined;
};

export const labelOf = (key: string): Wording => lookUp(LABELS, key) ?? { en: key, zh: key };

export const itemLabelOf = (key: string): Wording => lookUp(ITEMS, key) ?? labelOf(key);

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
