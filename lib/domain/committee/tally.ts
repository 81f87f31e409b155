import { z } from 'zod';
import type { Holder, Seat } from './seats';

export const Stance = z.enum(['for', 'against', 'abstain', 'veto']);
export type Stance = z.infer<typeof Stance>;

/** In a choice, `proposal` is the release that a vote is for. */
export type Vote = { seat: Seat; userId: string; vote: Stance; proposal: string | null };

type Ballot = {
  holders: Pick<Holder, 'seat' | 'id'>[];
  votes: Vote[];
  quorum: number;
  deadline: number;
  /** It follows a veto, so the legal seat's silence is not consent. */
  needsLegal: boolean;
};

export type VoteOutcome =
  { state: 'open' | 'rejected' | 'vetoed' | 'lapsed' } | { state: 'passed'; chosen: string | null };

/** A vote counts while its voter holds the seat in which it was cast. */
export const validVotes = <Cast extends Vote>(holders: Ballot['holders'], votes: Cast[]) =>
  votes.filter(({ seat, userId }) => holders.some((holder) => holder.seat === seat && holder.id === userId));

function leaderOf(votes: Vote[]) {
  const backing = votes.filter(({ vote }) => vote === 'for');
  const totals = backing.map(({ proposal }) => ({
    chosen: proposal,
    support: backing.filter((other) => other.proposal === proposal).length,
  }));
  return totals.sort((a, b) => b.support - a.support)[0] ?? { chosen: null, support: 0 };
}

/**
 * Simple majority: more than half of the votes that take a side. An abstention counts towards the quorum alone. A
 * motion ends before its deadline only when the seats yet to vote could not turn it, and the legal seat always could.
 */
export function tallyVotes({ holders, votes: cast, quorum, deadline, needsLegal }: Ballot, now: number): VoteOutcome {
  const votes = validVotes(holders, cast);
  if (votes.some(({ seat, vote }) => seat === 'legal' && vote === 'veto')) return { state: 'vetoed' };

  const over = now >= deadline;
  const heardLegal = votes.some(({ seat }) => seat === 'legal');
  const awaitsLegal = !over && !heardLegal && holders.some(({ seat }) => seat === 'legal');
  if (votes.length < quorum || awaitsLegal || (needsLegal && !heardLegal)) return { state: over ? 'lapsed' : 'open' };

  const toCome = over ? 0 : holders.length - votes.length;
  const sides = votes.filter(({ vote }) => vote !== 'abstain').length + toCome;
  const { chosen, support } = leaderOf(votes);
  if (2 * support > sides) return { state: 'passed', chosen };
  return { state: 2 * (support + toCome) > sides ? 'open' : 'rejected' };
}
