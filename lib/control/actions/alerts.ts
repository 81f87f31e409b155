import { z } from 'zod';
import { keyOf } from '@/lib/runtime/actions/keys';
import type { Core } from '../services';
import { notify } from './webhooks';

export const AlertKind = z.enum(['alert_at', 'total_limit']);

type Alert = { project: string; environment: string; action: string; kind: z.infer<typeof AlertKind>; count: number };

/** Into the inbox, once a day. It never rejects: an alert must not cost the action that raised it. */
export async function raiseAlert(core: Core, alert: Alert) {
  const { project, ...data } = alert;
  const id = keyOf(project, alert.environment, alert.action, alert.kind, new Date().toISOString().slice(0, 10));
  try {
    const { count } = await core.db.actionAlert.createMany({ data: { id, ...alert }, skipDuplicates: true });
    if (count) await notify(core, project, 'inbox', 'action.alert', { id, ...data });
  } catch (error) {
    core.log.error({ err: error }, 'Could not raise an alert');
  }
}
