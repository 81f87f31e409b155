import { spellingOf, UNSPACED } from './tokens';

const setOf = (words: string) => new Set(words.split(/\s+/));

/** Words that name no subject and no manner. Greetings and apologies are not among them: a bot can take those up. */
const COMMON = setOf(
  `a about above actually after again all almost already also although always am an and another any anything are aren't
  around as at back be because been before being both but by can can't cannot come could couldn't did didn't do does
  doesn't don't down during each either else even ever every example few first for from generally get give go going good
  got had has have haven't he her here here's him his how however i i'd i'll i'm i've if in include including instead
  into is isn't it it'll it's its just know last less let let's like look looks made make many may maybe me might more
  most much must my need never new next no not now of off often oh ok okay on once one only or other our out over own
  please really right said same say second see she should since so some something still such take than that that's the
  their them then there there's therefore these they they're thing things this those though through thus time to too two
  under until up us use used usually very want was wasn't way we we'll we're we've well were what what's when where
  whether which while who why will with within without won't would yes yet you you'd you'll you're you've your
  一 一下 一个 一些 一位 一定 一座 一样 一次 一点 一直 一种 一般 一起 一部 上 下 不 不会 不同 不是 不能 不过 与 且 个 中 为 为了 主要 之
  之一 之前 之后 之间 也 也是 了 事情 于 些 人 人们 什么 从 从而 他 他们 以 以上 以下 以及 以后 任何 会 但 但是 位于 作为 你 你们 使 使用
  例如 其 其中 其他 其实 具体 具有 内 再 出 出现 则 到 前 包括 包含 却 即  去 又 及 发生 另外 只 只是 只有 叫 叫做 可 可以 可是 可能 各 各种
  同时 名 后 向 吗 吧 呀 呢 和 哦 啊 因 因为 因此 在 地 多 大 大约 她 好 如 如何  如果 家 存在 它 它们 实际 实际上 对 对于 导致 将 就 就是 尽管
  已 已经 常 并 并不 并且 并非 应 应该 当 当时 很 很多 得 您 情况 想 意思 成为 我 我们 或 或者 所 所以 所有 才 把 指 提供 方式 方面 无法
  时 时候 时间 是 是否 是在 更 曾 曾经 最 最后 有 有些 有关 有的 有着 本 来 来说 某 某些 根据 正在 此 此外 每 比 比如 比较 没 没有 然后 然而
  特别 现在 用 用于 由 由于 的 的是 的话 目前 相关 看 着 知道 种 称为 等 等等 给 而 而且 而是 能 能够 自己 至 虽然 表示 被 被称为 要 认为
  让 许多 该 说 请 起 过 过程 还 还是 还有 这 这个 这些 这是 这样 这种 这里 进行 通常 通过 那 那个 那么 那些 部分 都 都是 里 重要 问题
  需要 非常 首先 其次 总之 一名 一家 一只 不同的 关于 属于 来自 得到 开始 不仅 是一 这一 并没有 准确 确切 正确 明确 确定 无关 著名 发现 得出 涉及 影响 原因 答案`,
);

const LOOSE_STARTS = setOf('的 了 着 地 得 们 之 于 和 与 及 或 等 是 of and or');
const LOOSE_ENDS = setOf(
  '的 和 与 及 或 是 在 被 把 于 而 个 一个 一种 a an the of and or to your our my is are for with in at on',
);

const segmenter = new Intl.Segmenter('zh', { granularity: 'word' });

/** Where the words of a text start. Chinese shows that only to a dictionary. */
export const wordStarts = (text: string): number[] => Array.from(segmenter.segment(text), ({ index }) => index);

export function wordsOf(text: string): string[] {
  const words = Array.from(segmenter.segment(text), ({ segment }) => segment.toLowerCase().replace('’', "'"));
  return words.filter(spellingOf);
}

/** The dictionary joins some common characters into a word, as in 也有. */
export const isCommon = (word: string): boolean =>
  COMMON.has(word) || (UNSPACED.test(word) && word.length === 2 && [...word].every((part) => COMMON.has(part)));

/** Whether the text's first (-1) or last (1) word needs a neighbour that the text lacks. */
export function isDangling(text: string, edge: -1 | 1): boolean {
  const word = edge > 0 ? wordsOf(text.slice(-20)).at(-1) : wordsOf(text.slice(0, 20))[0];
  return (edge > 0 ? LOOSE_ENDS : LOOSE_STARTS).has(word ?? '');
}
