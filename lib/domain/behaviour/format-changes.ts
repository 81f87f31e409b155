import { type Chance, SCORES } from './chance';
import type { Comparison } from './comparison';
import type { FormatName } from './finding';
import { FORMAT_PATTERNS } from './formats';
import { ODDS } from './seeds';
import type { Rest } from './told';

const repliesMatching = (texts: (string | undefined)[], pattern: RegExp) =>
  texts.flatMap((text, reply) => (text !== undefined && pattern.test(text) ? reply : []));

export function formatsIn(comparison: Comparison, texts: string[]) {
  return Object.entries(FORMAT_PATTERNS).map(([format, source]) => {
    const pattern = new RegExp(source, 'u');
    const replies = repliesMatching(texts, pattern);
    return { format: format as FormatName, pattern, replies, statistic: comparison.ofShare(replies, ODDS.line) };
  });
}

type Format = ReturnType<typeof formatsIn>[number];

/**
 * A format's score, as far as the replies keep it without the phrases found: a new line with a link is not also "more
 * links". A reply with nothing left says nothing either way.
 */
export function scoreInRest(comparison: Comparison, chance: Chance, found: Format, rest: Rest) {
  const { format, pattern, statistic } = found;
  const score = chance.scoreOf(statistic);
  if (Math.abs(score) < SCORES.lowest) return 0;
  const direction = Math.sign(score);
  const hasIt = (text: string | undefined, reply: number) =>
    text === undefined || (!text && format !== 'empty') || rest.isLeftOut(reply)
      ? Number.NaN
      : Number(pattern.test(text));
  const inKnown = comparison.ofMean(rest.texts.map(hasIt));
  if (direction * chance.scoreOf(inKnown) < SCORES.lowest / 2) return 0;
  const inRest = chance.scoreOf(comparison.ofShare(repliesMatching(rest.texts, pattern), ODDS.line));
  return direction * Math.max(0, Math.min(direction * score, direction * inRest));
}
