import { z } from 'zod';
import type { Wording } from '../wording';

/** Only `recovered` says that things were seen to be well again. */
export const Ending = z.enum(['recovered', 'quiet', 'limit_changed', 'switched_off']);
export type Ending = z.infer<typeof Ending>;

export const AlertState = z.enum(['firing', ...Ending.options]);
export type AlertState = z.infer<typeof AlertState>;

/** After these the trouble may well go on, and only the alert has ended. */
export const CLOSINGS: Ending[] = ['limit_changed', 'switched_off'];

export const ALERT_STATE_NAMES: Record<AlertState, Wording> = {
  firing: { en: 'Firing', zh: '告警中' },
  recovered: { en: 'Recovered', zh: '已恢复' },
  quiet: { en: 'Too little traffic', zh: '流量不足' },
  limit_changed: { en: 'Limit changed', zh: '界限已变更' },
  switched_off: { en: 'Switched off', zh: '检查已关闭' },
};
