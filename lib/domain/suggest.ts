import { diffChars } from 'diff';
import type { Wording } from './wording';

/** How many characters must be added or removed. */
export function distance(typed: string, known: string): number {
  const changes = diffChars(typed, known, { ignoreCase: true, maxEditLength: 12 });
  if (!changes) return Number.POSITIVE_INFINITY;
  return changes.reduce((sum, { added, removed, count }) => sum + (added || removed ? count : 0), 0);
}

/** " Did you mean …?" when one of the names is close to what was typed. */
export function didYouMean(typed: string, names: Iterable<string>): Wording | undefined {
  const [closest] = [...names]
    .map((name) => ({ name, share: distance(typed, name) / (typed.length + name.length) }))
    .filter(({ name, share }) => name !== typed && (share <= 0.34 || (typed.length > 3 && name.startsWith(typed))))
    .sort((a, b) => a.share - b.share);
  return closest && { en: ` Did you mean "${closest.name}"?`, zh: `是不是想写“${closest.name}”？` };
}
