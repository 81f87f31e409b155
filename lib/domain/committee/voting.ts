import { Problem } from '../problem';
import type { CastVote, Motion } from './motion';
import { MOTION_STATE_NAMES } from './names';
import type { Holder } from './seats';
import { tallyVotes, type Vote, type VoteOutcome, validVotes } from './tally';

export const votesThatCount = ({ state, votes }: Motion, holders: Holder[]) =>
  state === 'open' ? validVotes(holders, votes as (CastVote & Vote)[]) : votes;

/** A review never lapses, since its release is serving customers. Past its deadline it waits for a quorum. */
export function outcomeNow(motion: Motion, holders: Holder[], now: number): VoteOutcome {
  const outcome = tallyVotes({ ...motion, holders, votes: motion.votes as Vote[], deadline: +motion.deadline }, now);
  return motion.kind === 'review' && outcome.state === 'lapsed' ? { state: 'open' } : outcome;
}

export function requireOpen({ state, number }: Motion) {
  if (state === 'open') return;
  const name = MOTION_STATE_NAMES[state];
  throw new Problem(409, 'motion_decided', {
    cause: {
      en: `Voting on motion ${number} has ended: ${name.en.toLowerCase()}.`,
      zh: `第 ${number} 号议案的表决已经结束：${name.zh}。`,
    },
    values: { state },
  });
}

/** The motion's votes with this one, which replaces any that its seat or its voter cast before. */
export function withVote(motion: Motion, holders: Holder[], cast: Omit<CastVote, 'seat'>): CastVote[] {
  const seat = holders.find(({ id }) => id === cast.userId)?.seat;
  if (!seat) {
    throw new Problem(403, 'no_seat', {
      cause: { en: 'Only those who hold a seat on the committee vote.', zh: '只有担任委员会席位的人才能表决。' },
      fix: { en: 'An admin fills the seats, under Governance.', zh: '管理员可以在“治理”中安排席位。' },
    });
  }
  if (cast.vote === 'veto' && seat !== 'legal') {
    throw new Problem(403, 'no_veto', {
      cause: { en: 'Only the legal seat has a veto.', zh: '只有法务席位有否决权。' },
      fix: { en: 'Vote against it instead.', zh: '你可以投反对票。' },
    });
  }
  if (cast.vote === 'veto' && !cast.reason) {
    throw new Problem(422, 'reason_required', {
      cause: { en: 'A veto needs its reason.', zh: '否决必须说明理由。' },
      fix: { en: 'Give a "reason", so that the proposer can revise it.', zh: '请填写理由，以便提案人修改。' },
    });
  }
  const chooses = motion.kind === 'choice' && cast.vote === 'for';
  if (chooses && !motion.proposals.some(({ id }) => id === cast.proposal)) {
    throw new Problem(422, 'proposal_required', {
      cause: { en: 'The vote names no release that is on the ballot.', zh: '这一票没有指明仍在候选之列的发布。' },
      fix: { en: 'Give the id of one of them as "proposal".', zh: '请用 "proposal" 指明其中一个发布的 id。' },
      values: { proposals: motion.proposals.map(({ id }) => id) },
    });
  }
  const others = motion.votes.filter((vote) => vote.seat !== seat && vote.userId !== cast.userId);
  return [...others, { ...cast, seat, proposal: chooses ? cast.proposal : null }];
}
