import type { Wording } from '../wording';

/** `says` is added to the prompt, in the prompt's language. */
type Instruction = { name: Wording; text: Wording };

export const VARIANT_TONES = {
  warm: {
    name: { en: 'Warm', zh: '亲切' },
    text: { en: 'Be warm and friendly, as a helpful colleague would.', zh: '语气亲切友好，像热心的同事一样。' },
  },
  formal: {
    name: { en: 'Formal', zh: '正式' },
    text: { en: 'Be formal and courteous. Use no slang.', zh: '语气正式、礼貌，不用网络用语。' },
  },
  direct: {
    name: { en: 'Direct', zh: '直接' },
    text: { en: 'Be direct: no greeting, and no closing line.', zh: '直截了当，不寒暄，也不加结束语。' },
  },
  patient: {
    name: { en: 'Patient', zh: '耐心' },
    text: { en: 'Be patient, and explain in everyday words.', zh: '耐心解释，用日常的说法，不用术语。' },
  },
  empathetic: {
    name: { en: 'Empathetic', zh: '体贴' },
    text: { en: 'Acknowledge how the customer feels before you answer.', zh: '先体谅客户的感受，再回答问题。' },
  },
} satisfies Record<string, Instruction>;

export const VARIANT_RULES = {
  brief: {
    name: { en: 'Two sentences at most', zh: '最多两句话' },
    text: { en: 'Answer in at most two sentences.', zh: '最多用两句话回答。' },
  },
  answerFirst: {
    name: { en: 'Answer first', zh: '先给结论' },
    text: { en: 'Give the answer first, and then any detail.', zh: '先给出结论，再补充细节。' },
  },
  grounded: {
    name: { en: 'Only known facts', zh: '只说有依据的' },
    text: {
      en: 'State only what the reference material supports. If it does not say, say that you do not know.',
      zh: '只说参考资料中有依据的内容；资料里没有的，就说不清楚。',
    },
  },
  noPromises: {
    name: { en: 'No promises', zh: '不擅自承诺' },
    text: {
      en: 'Promise no price, date or compensation that you were not given.',
      zh: '不要承诺资料之外的价格、时间或赔偿。',
    },
  },
  clarify: {
    name: { en: 'Asks when unclear', zh: '不清楚就追问' },
    text: { en: 'If the question is unclear, ask one short question.', zh: '如果问题不清楚，先简短地追问一句。' },
  },
  exact: {
    name: { en: 'Exact figures', zh: '数字照原文' },
    text: { en: 'Give figures and conditions exactly as they are written.', zh: '数字和条件要与原文完全一致。' },
  },
} satisfies Record<string, Instruction>;

const ARRANGEMENTS = {
  more: { en: 'More examples', zh: '更多示例' },
  fewer: { en: 'Fewer examples', zh: '更少示例' },
  varied: { en: 'Varied examples', zh: '示例更多样' },
  reversed: { en: 'Closest example last', zh: '最相近的示例在后' },
} satisfies Record<string, Wording>;

/** How a model is asked to rewrite the instructions, so that its rewrites differ. */
export const APPROACHES = [
  'Change as little as you can.',
  'Make them much shorter.',
  'Set them out as a numbered list of rules.',
  'Give the reason for each rule.',
  'Put the most important rule first, and again last.',
  'Describe the steps to take for each question.',
  'Say what to do, never what not to do.',
  'Describe the ideal agent for this job.',
  'Add what to do when the answer is not known.',
  'Group them under short headings.',
];

/** What sets one variant apart. `rule: "goal"` adds the goal itself, and `rewrite` numbers an approach. */
export type Recipe = {
  rewrite?: number;
  tone?: keyof typeof VARIANT_TONES;
  rule?: keyof typeof VARIANT_RULES | 'goal';
  examples?: keyof typeof ARRANGEMENTS;
};

export const traitsOf = ({ rewrite, tone, rule, examples }: Recipe): Wording[] =>
  [
    rewrite !== undefined && { en: 'Rewritten by a model', zh: '模型改写' },
    tone && VARIANT_TONES[tone].name,
    rule && (rule === 'goal' ? { en: 'States the goal', zh: '写明目标' } : VARIANT_RULES[rule].name),
    examples && ARRANGEMENTS[examples],
  ].filter((trait) => !!trait);
