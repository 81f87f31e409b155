import { DAY_MS } from '../time';

export const IDLE_DAYS = 90;
export const GRACE_DAYS = 30;

export type RetirementState = {
  /** Its last call, save or release, or when somebody last asked to keep it. */
  usedAt: number;
  /** Something live depends on it. */
  needed: boolean;
  noticedAt?: number;
  archivedAt?: number;
};

export const archiveTime = (noticedAt: number) => noticedAt + GRACE_DAYS * DAY_MS;

/** The grace runs from the notification, so that an install which was switched off never archives unannounced. */
export function decideRetirement(state: RetirementState, now: number): 'wait' | 'notify' | 'archive' | 'revive' {
  const { usedAt, needed, noticedAt, archivedAt } = state;
  const isIdle = !needed && now - usedAt >= IDLE_DAYS * DAY_MS;
  if (noticedAt === undefined) return isIdle ? 'notify' : 'wait';
  if (!isIdle || usedAt > noticedAt) return 'revive';
  return archivedAt === undefined && now >= archiveTime(noticedAt) ? 'archive' : 'wait';
}
