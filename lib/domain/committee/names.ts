import type { MotionState } from '../release/ruling';
import type { Wording } from '../wording';
import type { Stance } from './tally';

// Apart from the schemas, so that a page that only shows these does not load the schema library.

export const SEATS = ['architecture', 'product', 'legal', 'service'] as const;

export const SEAT_NAMES: Record<(typeof SEATS)[number], Wording> = {
  architecture: { en: 'Architecture', zh: '架构' },
  product: { en: 'Product', zh: '产品' },
  legal: { en: 'Legal', zh: '法务' },
  service: { en: 'Front-line service', zh: '一线客服' },
};

export const MOTION_STATE_NAMES: Record<MotionState, Wording> = {
  open: { en: 'Voting', zh: '表决中' },
  passed: { en: 'Passed', zh: '已通过' },
  rejected: { en: 'Rejected', zh: '未通过' },
  vetoed: { en: 'Vetoed', zh: '已否决' },
  lapsed: { en: 'Lapsed', zh: '已过期' },
  withdrawn: { en: 'Withdrawn', zh: '已撤回' },
};

export const STANCE_NAMES: Record<Stance, Wording> = {
  for: { en: 'For', zh: '赞成' },
  against: { en: 'Against', zh: '反对' },
  abstain: { en: 'Abstain', zh: '弃权' },
  veto: { en: 'Veto', zh: '否决' },
};
