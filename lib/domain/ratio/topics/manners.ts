import type { Wording } from '../../wording';

/** Complaints about how a bot answers are alike in every shop, so they have names in both languages. The first match counts. */
export const MANNERS: { name: Wording; pattern: RegExp }[] = [
  {
    name: { en: 'Wants a person', zh: '想找人工客服' },
    pattern:
      /人工(?!智)|真人|活人|\b(human|real person|live agent|representative|(talk|speak) (to|with) (an? )?(agent|person|someone))\b/,
  },
  {
    name: { en: 'Repeats itself', zh: '回复重复' },
    pattern:
      /重复(?!扣|收|付|下单)|复读|同样的(话|回答|回复)|一样的(话|回答|回复)|车轱辘|\b(repeat(s|ed|ing)?|repetitive|same (answer|reply|thing|response))\b/,
  },
  { name: { en: 'Too many emoji', zh: '表情太多' }, pattern: /表情|颜文字|\b(emojis?|emoticons?|smileys?)\b/ },
  {
    name: { en: 'Misses the question', zh: '答非所问' },
    pattern:
      /答非所问|(没|不)(听|看)?懂我|听不懂|没回答|不是我(问|要)|牛头不对|\b(off.topic|irrelevant|not what i asked|(didn.?t|did not|doesn.?t|does not) (answer|understand))\b/,
  },
  {
    name: { en: 'Wrong or made up', zh: '回答有误' },
    pattern:
      /(回答|回复|答案|信息|说|答)(得|的)?是?(不对|错|有误)|胡说|瞎说|瞎编|乱说|编造|\b((wrong|incorrect|false) (answer|info\w*|reply)|(answer|info\w*|reply) (is|was) (wrong|incorrect)|made.up|not true|inaccurate)\b/,
  },
  {
    name: { en: 'Too wordy', zh: '回复太啰嗦' },
    pattern:
      /啰嗦|罗嗦|废话|(回复|回答)太长|\b(wordy|verbose|wall of text|(answer|reply|response)s? (is|was|are) too long)\b/,
  },
  {
    name: { en: 'Slow to reply', zh: '回复太慢' },
    pattern:
      /(回复|回答|反应|响应)(得|的)?(太|很|好|真)?慢|卡顿|半天(不|才)回|\b(slow (to )?(reply|respon\w+|answer)|(reply|response|answer|bot)s? (is|was|are) (too |so |very )?slow|laggy)\b/,
  },
  {
    name: { en: 'Tone', zh: '态度不好' },
    pattern: /态度|语气|敷衍|不礼貌|冷漠|\b(rude|impolite|dismissive|tone|attitude)\b/,
  },
];
