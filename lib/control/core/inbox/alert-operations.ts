import { z } from 'zod';
import { audit } from '@/lib/control/base/audit/audit';
import { operation } from '@/lib/control/base/operation';
import { listOf, Moment, paging } from '@/lib/control/base/paging';
import { notFound } from '@/lib/domain/problem';
import { AlertKind } from '@/lib/serving/actions/alerts';
import { inboxPage, inboxQuery, visibleTo } from './inbox';

const AlertView = z.object({
  id: z.string(),
  environment: z.string(),
  name: z.string().describe("An action's, or for a broken contract a prompt's"),
  kind: AlertKind,
  count: z.int(),
  createdAt: Moment,
});

export const listInboxAlerts = operation({
  name: 'inbox.alerts',
  summary: 'Alerts that nobody has acknowledged',
  route: 'GET /inbox/alerts',
  permission: 'project:read',
  input: z.object(paging),
  output: listOf(AlertView),
  async handler({ limit, cursor }, context) {
    const where = { ...visibleTo(context), decidedBy: null };
    const found = await context.db.inboxAlert.findMany({ where, ...inboxQuery(true, limit, cursor) });
    const views = found.map((alert) => ({ ...alert, kind: AlertKind.parse(alert.kind) }));
    return inboxPage(views, limit);
  },
});

export const acknowledgeInboxAlert = operation({
  name: 'inbox.acknowledge',
  summary: 'Take an alert out of the inbox',
  route: 'POST /inbox/alerts/{id}/acknowledge',
  permission: 'action:confirm',
  input: z.object({ id: z.string() }),
  output: z.object({ id: z.string() }),
  handler: ({ id }, context) =>
    context.db.$transaction(async (tx) => {
      const where = { id, project: context.project };
      const alert = await tx.inboxAlert.findFirst({ where });
      if (!alert) throw notFound({ en: 'alert', zh: '告警' }, id);
      const data = { decidedBy: context.actor.name };
      const { count } = await tx.inboxAlert.updateMany({ where: { ...where, decidedBy: null }, data });
      const after = { name: alert.name, kind: alert.kind };
      if (count) await audit(tx, context, { action: 'action.alert_acknowledged', subject: `alert:${id}`, after });
      return { id };
    }),
});
