import { type Finding, findChangesBetween, phraseFinder } from '@/lib/domain/behaviour';
import { bySide, type ComparedReply, hasFewCustomers, type Replies, SIDES } from './compare';

const MOST_ROUNDS = 3;

type Trait = (question: string) => boolean;

function traitOf(finding: Finding): Trait[] {
  if (finding.kind === 'length') return [({ length }) => length ** 2 > finding.live * finding.candidate];
  if (finding.kind !== 'phrase') return [];
  const find = phraseFinder(finding.text);
  return [(question) => find(question).length > 0];
}

/** The ways in which the two sides' questions differ, found as those of replies are. */
function differingTraits(replies: Replies): Trait[] {
  const asked = bySide((side) =>
    replies[side].map(({ question, customer }) => ({ question: '', reply: question, customer })),
  );
  return findChangesBetween(asked.live, asked.candidate).flatMap(traitOf);
}

/** Gives each mix of traits the same share of both sides. The replies are in random order, so any may be dropped. */
function evenOut(replies: Replies, traits: Trait[]): Replies {
  const strata = new Map<string, Replies>();
  for (const side of SIDES) {
    for (const reply of replies[side]) {
      const mix = traits.map((has) => Number(has(reply.question))).join('');
      const stratum = strata.get(mix) ?? bySide((): ComparedReply[] => []);
      strata.set(mix, stratum);
      stratum[side].push(reply);
    }
  }
  const shareOf = (stratum: Replies) => Math.min(...SIDES.map((side) => stratum[side].length / replies[side].length));
  return bySide((side) =>
    [...strata.values()].flatMap((stratum) =>
      stratum[side].slice(0, Math.round(shareOf(stratum) * replies[side].length)),
    ),
  );
}

/**
 * Other questions get other replies, though the bot is the same. This leaves out turns until both sides ask alike, and
 * says "different" if that cannot be done.
 */
export function withLikeQuestions(all: Replies): { replies: Replies; questions: 'alike' | 'evened' | 'different' } {
  const traits: Trait[] = [];
  if (!all.live.length || !all.candidate.length) return { replies: all, questions: 'alike' };
  for (let [round, replies] = [0, all]; ; round++) {
    const more = differingTraits(replies);
    if (!more.length) return { replies, questions: round ? 'evened' : 'alike' };
    traits.push(...more);
    const evened = evenOut(all, traits);
    if (round === MOST_ROUNDS || hasFewCustomers(evened)) return { replies, questions: 'different' };
    replies = evened;
  }
}
