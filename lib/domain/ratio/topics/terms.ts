const WORDS = new Intl.Segmenter('zh', { granularity: 'word' });
const HAN = /\p{sc=Han}/u;

/** Words that say nothing about a subject, complaints' own among them. */
const EMPTY = new Set(
  `a about after again all also am an and answer any are as at bad be been before bot but by can can't cannot could did
  didn't do does doesn't don't even for from get got had has hasn't have haven't hello help hi how i i'm if in is isn't
  it it's just know like me more much my need never no not of on one only or our out please really reply said says so
  still such tell terrible than that the their them then there they this to told too up us useless very want was wasn't
  way we were what when where which who why will with won't would yet you your
  一下 一个 一直 不了 不是 不能 不行 不到 不好 不会 为什么 为何 什么 以后 你们 你好 其实 到底 可以 可是 回复 回答 多久 多少 如何 完全 实在
  客服 就是 已经 应该 怎么 怎样 您好 我们 时候 明明 是不是 机器 机器人 根本 没有 没用 然后 特别 现在 真是 知道 竟然 居然 而且 能不能 请问
  还是 还没 这个 这么 这样 那个 问题 非常 但是 因为 所以 结果 需要 东西`.split(/\s+/),
);
const EMPTY_CHARACTER = /[的了吗呢吧啊呀我你您他她它们是这那个在么也都就还又很太不没和与给把被要想能会有说问得真好]/;

const stem = (word: string) => (word.length > 4 ? word.replace(/(?<!s)s$|ing$|ed$/, '').replace(/e$/, '') : word);

/** What a text is about: each term, with how it was written. Chinese words that the dictionary lacks come as pairs. */
export function termsOf(text: string): Map<string, string> {
  const terms = new Map<string, string>();
  let lone = '';
  let followsWord = false;
  for (const { segment: word, isWordLike } of WORDS.segment(text)) {
    const previous = lone;
    // A character straight after a word most likely ends it, as in 优惠券.
    const isSuffix = followsWord;
    lone = '';
    followsWord = false;
    if (!isWordLike || EMPTY.has(word) || /\d/.test(word)) continue;
    if (!HAN.test(word)) {
      if (word.length > 2) terms.set(stem(word), word);
    } else if (word.length === 1) {
      if (isSuffix || EMPTY_CHARACTER.test(word)) continue;
      if (previous) terms.set(previous + word, previous + word);
      lone = word;
    } else if (word.length > 2 || !EMPTY_CHARACTER.test(word)) {
      terms.set(word, word);
      followsWord = true;
    }
  }
  return terms;
}
