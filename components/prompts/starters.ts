import { stringify } from 'yaml';
import type { Locale, Wording } from '@/lib/domain/wording';

export const PRACTICE_MODEL = 'practice/nearest';

type Starter = {
  name: Wording;
  hint: Wording;
  instruction: Wording;
  /** Questions and replies for a first corpus of examples. */
  examples?: Record<Locale, [string, string][]>;
  settings?(say: (en: string, zh: string) => string): object;
};

export const STARTERS = {
  support: {
    name: { en: 'Customer service', zh: '客服问答' },
    hint: { en: 'Answers from examples that you can edit', zh: '参照示例回答，示例可随时修改' },
    instruction: {
      en: 'You answer customers for {{ input.shop }}.\nBe brief and polite. If you are not sure, say so and offer to fetch a colleague.',
      zh: '你是{{ input.店铺 }}的客服。\n回答要简短、礼貌。不确定时如实说明，并提出转人工处理。',
    },
    examples: {
      en: [
        ['Hello', 'Hello! How can I help you today?'],
        ['When will my order ship?', 'Orders placed before 4 pm ship the same day.'],
        ['Can I return an item?', 'Yes, within 7 days of delivery, as long as it is unused.'],
        ['Can I get an invoice?', 'Of course. Send me the company name and tax number.'],
      ],
      zh: [
        ['你好', '您好，请问有什么可以帮您？'],
        ['什么时候发货？', '下午四点前下单，当天就能发货。'],
        ['可以退货吗？', '可以的，签收后七天内、商品未使用都能退。'],
        ['能开发票吗？', '可以，请把抬头和税号发给我。'],
      ],
    },
    settings: (say) => ({
      style: { emoji_share: 0.3 },
      input_schema: [{ name: say('shop', '店铺'), type: 'string', default: say('our shop', '本店') }],
    }),
  },
  sales: {
    name: { en: 'Sales enquiries', zh: '售前接待' },
    hint: { en: 'Sends a quote once, and avoids prohibited claims', zh: '报价单只发一次，不说违禁词' },
    instruction: {
      en: 'You help customers choose what to buy.\nAsk what they need before you recommend. Send the price list only when they ask to receive it.',
      zh: '你负责售前咨询。\n先了解客户的需求再推荐。只有客户明确索要时才发送报价单。',
    },
    examples: {
      en: [
        ['Hello', 'Hello! What are you looking for?'],
        ['Is there a discount for large orders?', 'Yes, from 50 pieces. How many do you need?'],
        ['Can I try a sample first?', 'Yes. Tell me the model and where to send it.'],
      ],
      zh: [
        ['你好', '您好，想了解哪款产品？'],
        ['量大有优惠吗？', '五十件起有优惠，请问您需要多少？'],
        ['可以先寄样品吗？', '可以，请告诉我型号和收件地址。'],
      ],
    },
    settings: (say) => ({
      safety_constraints: [
        { type: 'prohibited_words', words: [say('lowest price ever', '全网最低')], applies_to: 'output' },
      ],
      actions: [
        {
          name: 'send_quote',
          title: say('Send the price list', '发送报价单'),
          description: say(
            'Send our price list when the customer asks to receive it.',
            '客户索要报价单时，发送我们的报价单。',
          ),
          when: ['facts.quote_exists'],
          once_per: 'conversation',
        },
      ],
    }),
  },
  fragment: {
    name: { en: 'Shared wording', zh: '共用片段' },
    hint: { en: 'Text that other prompts include', zh: '写一次，供多个提示词引用' },
    instruction: {
      en: 'Be warm and plain. Never promise what you cannot check.',
      zh: '语气亲切自然，不承诺无法核实的事情。',
    },
  },
  blank: {
    name: { en: 'Blank', zh: '空白' },
    hint: { en: 'One instruction and nothing else', zh: '只有一条指令，从头写起' },
    instruction: { en: 'You are a helpful assistant.', zh: '你是一位乐于助人的助手。' },
  },
} satisfies Record<string, Starter>;

export type StarterName = keyof typeof STARTERS;

/** The prompt file, and the rows of the corpus that it names, unless that is the person's `own`. */
export function startFrom(
  starterName: StarterName,
  locale: Locale,
  { corpus, own, ...names }: { id: string; name: string; corpus: string; own: string },
) {
  const starter: Starter = STARTERS[starterName];
  const rows = own ? undefined : starter.examples?.[locale].map(([input, output]) => ({ input, output }));
  const file = {
    ...names,
    model: { use: PRACTICE_MODEL },
    messages: [{ role: 'system', content: starter.instruction[locale] }],
    ...((own || rows) && { examples: { corpus: own || corpus, top: 4 } }),
    ...starter.settings?.((en, zh) => ({ en, zh })[locale]),
  };
  return { source: stringify(file, { lineWidth: 0 }), rows };
}
