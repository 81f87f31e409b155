import { z } from 'zod';
import type { Alert } from '@/lib/adapters/database/generated/client';
import { audit } from '@/lib/control/base/audit/audit';
import { operation } from '@/lib/control/base/operation';
import { listOf, Moment, paging } from '@/lib/control/base/paging';
import { BaseState, refuseStale } from '@/lib/control/base/stale';
import { inboxPage, inboxQuery } from '@/lib/control/core/inbox/inbox';
import { type Rule, type RuleOverrides, settingOf, ThresholdUnit, thresholdOf } from '@/lib/domain/alerts/rules';
import { AlertState } from '@/lib/domain/notifications/alert-state';
import { parseRequest } from '@/lib/domain/parse';
import { notFound } from '@/lib/domain/problem';
import type { Locale } from '@/lib/domain/wording';
import type { NotificationContent } from '@/lib/serving/webhooks/notify';
import { checkAlerts, endAlert } from './check';
import { followReleases } from './release-events';
import { sendReportIfDue } from './report-message';
import { alertSettingsOf, readRules, withAlertLock } from './settings';

const AlertView = z.object({
  id: z.string(),
  rule: z.string().describe("A built-in rule, or an own ratio's id"),
  environment: z.string().describe("Empty for a model's breaker, or a replica that lost records"),
  subject: z.string().describe('A prompt, or in those cases the model or the host'),
  title: z.string(),
  body: z.string(),
  link: z.string().describe('Where to look, in the panel'),
  startedAt: Moment,
  state: AlertState,
  recoveredAt: Moment.nullable().describe('When it ended, in whichever way'),
});

const inLocale = (locale: Locale) => (alert: Alert) => ({
  ...alert,

  state: (alert.recoveredAt ? alert.ending : 'firing') as AlertState,
  title: alert.title[locale],
  body: alert.body[locale],
});

export const listAlerts = operation({
  name: 'alerts.list',
  summary: 'Alerts, newest first',
  route: 'GET /alerts',
  permission: 'project:read',
  input: z.object({ state: AlertState.optional(), ...paging }),
  output: listOf(AlertView),
  async handler({ state, limit, cursor }, { db, project, actor, locale }) {
    const found = await db.alert.findMany({
      where: {
        project,
        environment: actor.key && { in: ['', actor.key.environment] },
        ...(state && (state === 'firing' ? { recoveredAt: null } : { recoveredAt: { not: null }, ending: state })),
      },
      ...inboxQuery(false, limit, cursor),
      orderBy: [{ startedAt: 'desc' }, { id: 'asc' }],
    });
    return inboxPage(found.map(inLocale(locale)), limit);
  },
});

export const checkAlertsNow = operation({
  name: 'alerts.check',
  summary: 'Run every check now, instead of within ten seconds. Gives what is firing.',
  route: 'POST /alerts/check',
  permission: 'alert:manage',
  input: z.object({}),
  output: listOf(AlertView),
  async handler(_, context) {
    const { db, project, ports, locale } = context;
    await ports.recorder.flush?.();
    const settings = await alertSettingsOf(db, project);
    await checkAlerts(db, settings);
    await followReleases(context, settings);
    await sendReportIfDue(context, settings);
    const firing = await db.alert.findMany({ where: { project, recoveredAt: null }, orderBy: { startedAt: 'desc' } });
    return { items: firing.map(inLocale(locale)), next: null };
  },
});

const RuleView = z.object({
  id: z.string().describe("A built-in rule, or an own ratio's id"),
  name: z.string(),
  when: z.string().describe('When it fires, in words that end before the threshold'),
  isOwn: z.boolean(),
  enabled: z.boolean(),
  threshold: z.number(),
  unit: ThresholdUnit.optional().describe('Absent for a rule that has no threshold'),
});

const viewOf = (rule: Rule, tuning: RuleOverrides, locale: Locale) => ({
  id: rule.id,
  name: rule.name[locale],
  when: rule.when[locale],
  isOwn: !!rule.own,
  unit: rule.threshold?.unit,
  ...settingOf(tuning, rule),
});

function findRule(rules: Map<string, Rule>, id: string): Rule {
  // As a field of the request, a wrong id is told the right ones.
  parseRequest(z.object({ id: z.enum([...rules.keys()]) }), { id });
  return rules.get(id) as Rule;
}

export const listAlertRules = operation({
  name: 'alerts.rules',
  summary: 'Each rule, with its threshold',
  route: 'GET /alerts/rules',
  permission: 'project:read',
  input: z.object({}),
  output: listOf(RuleView),
  async handler(_, { db, project, locale }) {
    const { rules: tuning } = await alertSettingsOf(db, project);
    return {
      items: [...(await readRules(db, project)).values()].map((rule) => viewOf(rule, tuning, locale)),
      next: null,
    };
  },
});

export const changeAlertRule = operation({
  name: 'alerts.tune',
  summary: 'Switch a rule on or off, or change its threshold',
  route: 'PATCH /alerts/rules/{id}',
  permission: 'alert:manage',
  input: z.object({
    id: z.string(),
    enabled: z.boolean().optional(),
    threshold: z.number().optional(),
    base: BaseState,
  }),
  output: RuleView,
  handler: ({ id, base, ...change }, context) =>
    withAlertLock(context.db, context.project, async (tx, { project, rules }) => {
      const rule = findRule(await readRules(tx, project), id);
      parseRequest(z.object({ threshold: thresholdOf(rule).optional() }), change);
      refuseStale(base, settingOf(rules, rule));
      const changed = { ...rules, [id]: { ...rules[id], ...change } };
      await tx.alertDesk.update({ where: { project }, data: { rules: changed } });
      const [before, after] = [settingOf(rules, rule), settingOf(changed, rule)];
      const silenced = after.enabled
        ? []
        : await tx.alert.findMany({ where: { project, rule: id, recoveredAt: null } });
      for (const alert of silenced) await endAlert(tx, alert, 'switched_off', new Date());
      await audit(tx, context, { action: 'alert.rule_changed', subject: `rule:${id}`, before, after });
      return viewOf(rule, changed, context.locale);
    }),
});

export const listNotifications = operation({
  name: 'notices.list',
  summary: 'The outbox: what was sent where, and what failed',
  route: 'GET /notices',
  permission: 'alert:manage',
  input: z.object(paging),
  output: listOf(
    z.object({
      id: z.string(),
      webhook: z.string(),
      kind: z.string(),
      title: z.string(),
      state: z.enum(['waiting', 'sent', 'failed']),
      tries: z.int(),
      error: z.string().optional(),
      createdAt: Moment,
    }),
  ),
  async handler({ limit, cursor }, { db, project, locale }) {
    const found = await db.notice.findMany({
      where: { project },
      ...inboxQuery(false, limit, cursor),
      orderBy: { position: 'desc' },
    });
    const items = found.map((notification) => ({
      ...notification,
      state: notification.state as 'waiting' | 'sent' | 'failed',
      title: (JSON.parse(notification.content) as NotificationContent).title[locale],
      error: notification.error?.[locale],
    }));
    return inboxPage(items, limit);
  },
});

export const resendNotification = operation({
  name: 'notices.resend',
  summary: 'Try a failed message again',
  route: 'POST /notices/{id}/resend',
  permission: 'alert:manage',
  input: z.object({ id: z.string() }),
  output: z.object({ id: z.string() }),
  async handler({ id }, { db, project }) {
    const data = { state: 'waiting', dueAt: new Date() };
    const { count } = await db.notice.updateMany({ where: { id, project, state: 'failed' }, data });
    if (!count) throw notFound({ en: 'failed message', zh: '发送失败的消息' }, id);
    return { id };
  },
});
