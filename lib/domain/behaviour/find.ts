import type { Edits, Finding, ReplyPair, Sample } from './finding';

function clausesOf(samples: Sample[]): Map<string, number[]> {
  const places = new Map<string, number[]>();
  samples.forEach(({ reply }, at) => {
    for (const clause of new Set(reply.split(/[.!?。！？\n]/).map((part) => part.trim())))
      if (clause) places.set(clause, [...(places.get(clause) ?? []), at]);
  });
  return places;
}

export function findChangesBetween(live: Sample[], candidate: Sample[]): Finding[] {
  const [before, after] = [clausesOf(live), clausesOf(candidate)];
  const totals = { liveTotal: live.length, candidateTotal: candidate.length };
  return [...after]
    .filter(([text, places]) => places.length >= 10 && !before.has(text))
    .slice(0, 7)
    .map(([text, places]) => {
      const examples = places.slice(0, 3).map((at) => ({ candidate: at }));
      return { kind: 'phrase', text, live: 0, candidate: places.length, ...totals, examples };
    });
}

export function findChangesInPairs(pairs: ReplyPair[], _options: { edits?: Edits } = {}): Finding[] {
  const side = (name: 'live' | 'candidate') => pairs.map((pair) => ({ question: pair.question, reply: pair[name] }));
  return findChangesBetween(side('live'), side('candidate')).map((finding) => ({
    ...finding,
    examples: finding.examples.map(({ candidate }) => ({ live: candidate, candidate })),
  }));
}
