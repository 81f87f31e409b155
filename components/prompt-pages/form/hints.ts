import { fieldOf } from '@/components/prompts/naming';
import type { Path } from '@/lib/domain/prompt/edit';
import type { Wording } from '@/lib/domain/wording';

const CONDITION = {
  en: "Such as facts.is_vip, or input.city == 'Paris'",
  zh: "例如 facts.is_vip，或 input.城市 == '成都'",
};
const DURATION = { en: 'Such as 15s or 10m', zh: '例如 15s（秒）或 10m（分钟）' };

/** By field, or else by its last key. Written for staff: the schema's own descriptions are for engineers. */
const HINTS = new Map<string, Wording>(
  Object.entries({
    messages: { en: 'What the model is told before each conversation.', zh: '每次对话开始前告诉模型的话。' },
    input_schema: {
      en: 'Values that your app sends, for use in the instructions.',
      zh: '由应用传入、可以在指令中使用的值。',
    },
    style: { en: 'How replies look.', zh: '回复的样子。' },
    constraints: { en: 'Further instructions that apply only on a condition.', zh: '满足条件时才生效的附加指令。' },
    context: {
      en: 'What the model is told about the customer and the business.',
      zh: '提供给模型的客户信息和业务信息。',
    },
    memory: { en: 'How much of the conversation the model remembers.', zh: '模型能记住多少对话内容。' },
    safety_constraints: {
      en: 'Prohibited words, refusals and masking of personal data.',
      zh: '违禁词、拒答规则和个人信息脱敏。',
    },
    output_contract: {
      en: 'What every reply must be like, and what happens when one is not.',
      zh: '每条回复必须满足的要求，以及不满足时怎么办。',
    },
    actions: {
      en: 'What the bot may do, such as send a quote, and how often.',
      zh: '机器人可以做的事（如发送报价单）及其次数限制。',
    },
    routing_rules: {
      en: 'Hand some questions to another prompt. The first rule that applies wins.',
      zh: '把部分问题转给其他提示词，按顺序使用第一条符合的规则。',
    },
    empathy: { en: 'Open with a kind word when the customer is upset.', zh: '客户情绪不好时，先说一句安抚的话。' },
    ratios: {
      en: 'What you accept of each ratio, and of time and cost. A canary that is shown to pass a limit is rolled back.',
      zh: '各项比率、用时和成本可以接受的范围。灰度确实超出界限时会自动回滚。',
    },
    plugins: { en: 'Extensions that an admin has installed.', zh: '管理员安装的扩展。' },
    temperature: { en: 'From 0 to 2. Higher is more varied.', zh: '0 到 2，越高回答越多变。' },
    emoji_share: { en: 'The other conversations get no emoji at all.', zh: '其余会话完全不使用表情。' },
    once_per: {
      en: 'With none chosen, it runs once for the same details in a conversation. “Turn” lets it repeat.',
      zh: '不选时，同一会话中相同的内容只执行一次。选“每一轮”则可以重复执行。',
    },
    allow: { en: 'Longer phrases in which a prohibited word is harmless', zh: '包含违禁词但没有问题的说法' },
    'model.fallback': { en: 'Tried in order when the model fails', zh: '主模型出错时按顺序尝试' },
    'actions.name': { en: 'In English letters, such as send_quote', zh: '用英文字母，例如 send_quote' },
    'actions.description': { en: 'When the model should ask for it', zh: '告诉模型什么时候该做这件事' },
    intent: {
      en: 'In plain words, such as "wants a refund". A model judges it.',
      zh: '用平常的话描述，例如“想要退款”，由模型判断。',
    },
    required_patterns: {
      en: 'phone, date, money, email, url, or a regular expression',
      zh: '可填 phone（电话）、date（日期）、money（金额）、email、url 或正则表达式',
    },
    when: CONDITION,
    condition: CONDITION,
    timeout: DURATION,
    every: DURATION,
  }),
);

export function hintOf(path: Path): Wording | undefined {
  const field = fieldOf(path);
  return HINTS.get(field) ?? HINTS.get(field.slice(field.lastIndexOf('.') + 1));
}

/** Shown even while empty. Every other optional key waits under "More settings". */
const FEATURED = new Set([
  'name',
  'tags',
  'examples.top',
  'knowledge.top',
  'model.temperature',
  'style.emoji_share',
  'safety_constraints.policy',
  'safety_constraints.applies_to',
  'safety_constraints.kinds',
  'output_contract.max_length',
  'output_contract.banned_phrases',
  'empathy.phrase',
  'constraints.when',
  'context.timezone',
  'memory.tokens',
  'memory.summary',
  'actions.description',
  'actions.title',
  'actions.when',
  'actions.once_per',
  'routing_rules.intent',
  'routing_rules.target',
]);

export const isFeatured = (path: Path): boolean => FEATURED.has(fieldOf(path));
