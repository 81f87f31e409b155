import type { Wording } from '../../wording';
import { termsOf } from './terms';

/** Complaints about how a bot answers are alike in every shop, so they have names in both languages. The first match counts. */
const STYLE_COMPLAINTS: { name: Wording; pattern: RegExp }[] = [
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

const MOST_SUBJECTS = 12;
const FEWEST_MEMBERS = 2;
/** A second word joins the name if this share of the topic uses it. */
const SHARED = 0.6;

/** `members` are places in the list of texts. */
type Topic = { name: Wording; members: number[] };
type Text = { at: number; terms: Map<string, string> };

/** Terms by the texts that hold them, the commonest first. Of equals, the one that came first. */
function ranked(texts: Text[]) {
  const holders = new Map<string, Text[]>();
  for (const text of texts)
    for (const term of text.terms.keys()) {
      if (!holders.has(term)) holders.set(term, []);
      holders.get(term)?.push(text);
    }
  return [...holders].sort(([, a], [, b]) => b.length - a.length);
}

/** In the customers' own words. */
function nameOf(members: Text[]): Wording {
  const name = ranked(members)
    .filter(([, holders]) => holders.length >= Math.max(FEWEST_MEMBERS, SHARED * members.length))
    .slice(0, 2)
    .map(([term, [first]]) => first?.terms.get(term))
    .join(' · ');
  return { en: name, zh: name };
}

/** Each text joins one topic: a known complaint about manner, or the commonest subject that it shares, or "other". */
export function clusterTopics(written: string[]): Topic[] {
  const manners = STYLE_COMPLAINTS.map(({ name }): Topic => ({ name, members: [] }));
  let left: Text[] = [];
  for (const [at, raw] of written.entries()) {
    const text = raw.normalize('NFKC').toLowerCase().replaceAll('’', "'");
    const manner = manners[STYLE_COMPLAINTS.findIndex(({ pattern }) => pattern.test(text))];
    if (manner) manner.members.push(at);
    else left.push({ at, terms: termsOf(text) });
  }

  const subjects: Topic[] = [];
  while (subjects.length < MOST_SUBJECTS) {
    const [term = '', members = []] = ranked(left)[0] ?? [];
    if (members.length < FEWEST_MEMBERS) break;
    subjects.push({ name: nameOf(members), members: members.map(({ at }) => at) });
    left = left.filter(({ terms }) => !terms.has(term));
  }
  const other = { name: { en: 'Other', zh: '其他' }, members: left.map(({ at }) => at) };
  const named = [...manners, ...subjects].sort((a, b) => b.members.length - a.members.length);
  return [...named, other].filter(({ members }) => members.length > 0);
}
