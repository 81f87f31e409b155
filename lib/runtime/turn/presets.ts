import type { Wording } from '@/lib/domain/wording';

/** What the customer is told when the prompt sets no words of its own. */
const PRESETS = {
  acknowledged: { en: 'OK.', zh: '好的。' },
  noAnswer: { en: "Sorry, I can't answer that right now.", zh: '抱歉，这个问题我现在无法回答。' },
  cannotAct: { en: "Sorry, I can't do that right now.", zh: '抱歉，这件事我现在无法为您办理。' },
  underReview: {
    en: 'A colleague needs to check this one, and will get back to you.',
    zh: '这个问题需要人工确认，稍后会有同事答复您。',
  },
} satisfies Record<string, Wording>;

/** In the language of the customer's question. */
export const preset = (name: keyof typeof PRESETS, question: string): string =>
  PRESETS[name][/\p{sc=Han}/u.test(question) ? 'zh' : 'en'];
