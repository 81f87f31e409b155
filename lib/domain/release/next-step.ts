import { may, type Permission } from '../access/permissions';
import type { Wording } from '../wording';
import { type Blocker, holders, lacksSigners, type Person, type Review, usefulRoles } from './review';

export const STEP_NAMES = {
  fix: { en: 'Fix it and release again', zh: '修改后重新发布' },
  close: { en: 'Close this release', zh: '关闭此发布' },
  sandbox: { en: 'Run the sandbox', zh: '进行沙盒测试' },
  wait: { en: 'The sandbox is running', zh: '沙盒测试进行中' },
  admit: { en: 'Admit the new prompt', zh: '准入新提示词' },
  propose: { en: 'Put it to the committee', zh: '提交委员会表决' },
  vote: { en: 'The committee is voting', zh: '委员会表决中' },
  revise: { en: 'Revise it and release again', zh: '按委员会意见修改后重新发布' },
  sign: { en: 'Review and sign', zh: '审阅并签字' },
  staff: { en: 'Add people who can sign', zh: '添加可以签字的成员' },
  start: { en: 'Start the release', zh: '开始发布' },
  watch: { en: 'Reins is watching the canary', zh: 'Reins 正在观察灰度' },
  decide: { en: 'Decide how the canary goes on', zh: '决定灰度如何继续' },
  alarm: { en: 'Decide whether to roll back', zh: '决定是否回滚' },
} satisfies Record<string, Wording>;

export type NextStep = { step: keyof typeof STEP_NAMES; who: Person[] };

const allowed = ({ members }: Review, permission: Permission) => members.filter((member) => may(member, permission));

/** The one thing to do next in a review, and who can do it. */
export function nextInReview(review: Review, blockers: Blocker[]): NextStep {
  const has = (wanted: Blocker['code']) => blockers.some(({ code }) => code === wanted);
  const editors = allowed(review, 'release:run');
  const authors = editors.filter(({ id }) => review.authors.has(id));
  const owners = authors.length ? authors : editors;
  const broken = has('withdrawn') || has('quality') || has('changes');
  const refused = review.hold && !review.hold.voting;
  if (review.hold?.voting) return { step: 'vote', who: [] };
  if (has('unchanged') || has('overtaken')) return { step: 'close', who: owners };
  if (broken) return { step: 'fix', who: owners };
  if (refused) return { step: 'revise', who: owners };
  if (review.sandbox === 'running') return { step: 'wait', who: [] };
  if (has('sandbox')) return { step: 'sandbox', who: editors };
  if (has('committee') && review.seated) return { step: 'propose', who: owners };
  if (has('committee')) return { step: 'admit', who: holders(review, 'committee') };
  if (!has('signatures')) return { step: 'start', who: editors };
  const signers = review.members.filter((person) => usefulRoles(review, person).length);
  return lacksSigners(review) || !signers.length
    ? { step: 'staff', who: holders(review, 'admin') }
    : { step: 'sign', who: signers };
}

/** A canary needs a person only when it has stopped driving itself. */
export const nextInCanary = (review: Review, stopped: boolean): NextStep =>
  stopped ? { step: 'decide', who: allowed(review, 'release:steer') } : { step: 'watch', who: [] };

export const nextAfterAlert = (review: Review): NextStep => ({ step: 'alarm', who: allowed(review, 'release:run') });
