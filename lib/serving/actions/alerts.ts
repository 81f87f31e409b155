import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { hashKey } from '@/lib/runtime/actions/keys';
import type { Platform } from '../platform/services';
import { notifyOfInboxItem } from './notifications';

export const AlertKind = z.enum(['alert_at', 'total_limit', 'contract']);

/** `name` is an action's, or for `contract` a prompt's. */
type Alert = { project: string; environment: string; name: string; kind: z.infer<typeof AlertKind>; count: number };

/** Spares the database when every turn raises the same alert. */
const raisedAlerts = () => new LRUCache<string, true>({ max: 10_000 });

/** Into the inbox, once a day. It never rejects: an alert must not cost the turn that raised it. */
export async function raiseAlert(platform: Platform, alert: Alert, details?: object) {
  const { project, ...data } = alert;
  const id = hashKey(project, alert.environment, alert.name, alert.kind, new Date().toISOString().slice(0, 10));
  const raised = platform.instances.of(raisedAlerts);
  if (raised.has(id)) return;
  raised.set(id, true);
  try {
    const { count } = await platform.db.inboxAlert.createMany({ data: { id, ...alert }, skipDuplicates: true });
    const type = alert.kind === 'contract' ? 'reply.alert' : 'action.alert';
    if (count) await notifyOfInboxItem(platform, project, type, { id, ...data, ...details });
  } catch (error) {
    raised.delete(id);
    platform.log.error({ err: error }, 'Could not raise an alert');
  }
}
