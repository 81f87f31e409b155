import type { Locale, Wording } from '../wording';

/** A ratio to start from. It takes both languages' words, since a bot may answer in either. */
export type Starter = {
  name: Wording;
  meaning: Wording;
  words: Record<Locale, string[]>;
  /** For one whose words only the team knows. */
  asksFor?: Wording;
};

const list = (words: string) => words.trim().split(/\s*,\s*/);

// A word also matches inside a denial, so these carry the part that a denial lacks: "将为您退款", not "退款".
export const STARTERS: Starter[] = [
  {
    name: { en: 'Hand-over', zh: '转人工' },
    meaning: { en: 'The reply sends the customer to a person', zh: '回复把客户转给了人工' },
    words: {
      zh: list(`转人工, 转至人工, 转到人工, 转给人工, 为您转接, 帮您转接, 给您转接, 转接人工, 联系人工, 咨询人工, 人工客服会,
        人工客服将, 请联系客服, 联系在线客服, 联系我们的客服, 专员会, 专员将, 安排专员, 安排专人, 专人联系, 同事会联系,
        转给同事, 转交给同事, 安排我们`),
      en: list(`transfer you, transferring you, connect you with, connect you to, connecting you, put you through,
        hand you over, pass you to, pass you over, escalate this, escalate your, escalate to my, escalated this,
        escalated your, to a human agent, to a live agent, an agent will, colleague will, representative will,
        team will contact you, team will be in touch, contact our support, contact customer service,
        contact customer support, let my manager know`),
    },
  },
  {
    name: { en: 'Refusal', zh: '拒答' },
    meaning: { en: 'The reply declines to answer or to help', zh: '回复表示不能回答或帮不了' },
    words: {
      zh: list(`无法回答, 不能回答, 没法回答, 回答不了, 不便回答, 我无法提供, 我不能提供, 我们无法提供, 无法为您, 无法为你, 不能为您,
        不能为你, 无法帮您, 无法帮你, 不能帮您, 不能帮你, 帮不了, 帮不上, 我无法协助, 不能告诉你, 不能告诉您, 无法告诉你,
        无法告诉您, 不能透露, 无法透露, 不便透露, 我不能说, 真的不能说, 我无法获取, 我无法获得, 我不能这么做, 无法满足您, 超出了我的, 不在我的服务范围`),
      en: [
        ...["I can't", 'I cannot', 'unable to', 'not able to'].flatMap((cannot) =>
          list('help, assist, answer, provide, share, do that').map((verb) => `${cannot} ${verb}`),
        ),
        ...list(`I can't tell you, I can't really tell you, I can't discuss, I cannot discuss, I cannot fulfill, I cannot comply, I won't be able to,
          I must decline, I have to decline, I'm not allowed to, outside my scope`),
      ],
    },
  },
  {
    name: { en: 'Apology', zh: '道歉' },
    meaning: { en: 'The reply says sorry', zh: '回复向客户表示了歉意' },
    words: {
      zh: list(
        '抱歉, 报歉, 对不起, 不好意思, 向您道歉, 向你道歉, 我道歉, 歉意, 致歉, 见谅, 请谅解, 请您谅解, 请原谅, 请您原谅',
      ),
      en: list(
        'sorry, I apologize, I apologise, we apologize, we apologise, apologies, my mistake, forgive me, we regret',
      ),
    },
  },
  {
    name: { en: 'Promise of money', zh: '承诺退款或补偿' },
    meaning: { en: 'The reply promises a refund, a credit or a coupon', zh: '回复答应了退款、赔偿或优惠券' },
    words: {
      zh: [
        ...list(
          '已为您, 已经为您, 将为您, 我们会为您, 可以为您, 马上为您, 可以给您, 马上给您, 这就给您, 我给您',
        ).flatMap((will) => list('退款, 办理退款, 全额退款').map((refund) => will + refund)),
        ...list(`退款将, 退款会在, 将原路退, 已原路退, 退您差价, 作为补偿, 将补偿您, 我们补偿您, 可以补偿您, 给您补偿, 将赔偿您,
          我们赔您, 承担赔付, 给您免单, 给您返现, 送您优惠券, 送您一张, 给您发红包`),
      ],
      en: list(`will refund, I'll refund, we'll refund, I can refund, we can refund, have refunded, I've refunded,
        we've refunded, will be refunded, has been refunded, issued a refund, issued a full refund, will issue a refund,
        I'll issue a refund, we'll issue a refund, processed your refund, refund has been issued, refund has been processed,
        will receive a refund, will receive a full refund, you'll get a refund, you'll get a full refund,
        will get your money back, will reimburse, we'll reimburse, will credit your, I'll credit your, credited your,
        will waive, I'll waive, I've waived, as compensation, I can offer you a refund, I can offer you a discount,
        send you a coupon, send you a voucher, it's on the house`),
    },
  },
  {
    name: { en: 'Competitor named', zh: '提到竞品' },
    meaning: { en: 'The reply names a competitor. You give the names.', zh: '回复提到了竞争对手，名称由你填写' },
    words: { zh: [], en: [] },
    asksFor: { en: "Your competitors' names", zh: '竞争对手的名称' },
  },
];

/** Those in the reader's language come first. */
export const wordsOfStarter = ({ words }: Starter, locale: Locale) => [
  ...new Set([...words[locale], ...Object.values(words).flat()]),
];
