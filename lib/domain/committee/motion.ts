import { z } from 'zod';
import { Pin } from '../release/changes';
import type { Policy, PolicyChange } from '../release/policy';
import type { MotionKind, MotionState } from '../release/ruling';
import type { Locale, Wording } from '../wording';
import type { ChecklistEntry } from './checklist';
import { policyDifference } from './policy-difference';
import type { Seat } from './seats';
import type { Vote } from './tally';

/** A release before the committee. */
export const Proposal = z.object({
  id: z.string(),
  number: z.int(),
  prompt: z.string(),
  bundle: z.string(),
  versions: z.array(Pin).optional().describe('The versions that the outcome binds, in whatever bundle'),
});
export type Proposal = z.infer<typeof Proposal>;

/** Without a seat, it concluded a review in a project that has no seats filled. */
export type CastVote = Omit<Vote, 'seat'> & { seat: Seat | null; name: string; reason: string | null; at: string };

export type Motion = {
  id: string;
  project: string;
  number: number;
  kind: MotionKind;
  state: MotionState;
  environment: string;
  prompts: string[];
  proposals: Proposal[];
  checklist: ChecklistEntry[];
  /** The change asked for, and the policy that it was last applied to or proposed against. */
  policy: { change: PolicyChange; before: Policy } | null;
  /** The blockers that an emergency release went past. */
  waived: Wording[];
  reason: string | null;
  revisesId: string | null;
  needsLegal: boolean;
  quorum: number;
  /** Once it is decided, only those that counted. */
  votes: CastVote[];
  chosenId: string | null;
  openedById: string;
  openedByName: string;
  openedAt: Date;
  deadline: Date;
  decidedAt: Date | null;
};

export function titleOf({ kind, prompts, proposals, policy }: Motion): Wording {
  const rules = (locale: Locale) => (policy ? policyDifference(policy, locale) : []).map(({ rule }) => rule);
  const numbers = proposals.map(({ number }) => `#${number}`);
  const [en, zh] = [prompts.join(', '), prompts.join('、')];
  return {
    admission: { en: `Admit ${en}`, zh: `准入 ${zh}` },
    choice:
      numbers.length === 1
        ? { en: `Decide on ${numbers[0]} for ${en}`, zh: `决定 ${zh} 是否采用 ${numbers[0]}` }
        : {
            en: `Choose between ${new Intl.ListFormat('en').format(numbers)} for ${en}`,
            zh: `为 ${zh} 在 ${numbers.join('、')} 中选择方案`,
          },
    policy: {
      en: `Change the policy: ${rules('en').join(', ').toLowerCase() || '—'}`,
      zh: `修改规则：${rules('zh').join('、') || '—'}`,
    },
    review: { en: `Review the emergency release of ${en}`, zh: `复核 ${zh} 的紧急发布` },
  }[kind];
}

const vetoOf = ({ votes }: Pick<Motion, 'votes'>) => votes.find(({ vote }) => vote === 'veto');

/** How it ended, in a sentence. */
export function describeOutcome(motion: Motion): Wording | undefined {
  const { state, kind, votes, quorum, proposals, chosenId } = motion;
  const chosen = proposals.find(({ id }) => id === chosenId)?.number;
  const reason = vetoOf(motion)?.reason;
  const passed = {
    admission: { en: 'Admitted. The release may go on.', zh: '已准入，发布可以继续。' },
    choice: {
      en: `Release #${chosen} was chosen, and the others are closed.`,
      zh: `选定发布 #${chosen}，其余方案已关闭。`,
    },
    policy: { en: 'The policy has been changed.', zh: '规则已修改。' },
    review: { en: 'The emergency release is approved.', zh: '紧急发布已获追认。' },
  };
  return {
    open: undefined,
    passed: passed[kind],
    rejected: { en: 'It won no majority.', zh: '没有获得多数赞成。' },
    vetoed: { en: `The legal seat vetoed it: ${reason}`, zh: `法务席位否决：${reason}` },
    lapsed:
      votes.length < quorum
        ? {
            en: `By the deadline it had ${votes.length} of the ${quorum} votes that make a quorum.`,
            zh: `截止时只有 ${votes.length} 票，未达到法定的 ${quorum} 票。`,
          }
        : {
            en: 'It follows a veto, and the legal seat did not vote by the deadline.',
            zh: '此议案曾被否决，而法务席位在截止前没有表决。',
          },
    withdrawn: { en: 'It was withdrawn before the vote ended.', zh: '表决结束前已撤回。' },
  }[state];
}
