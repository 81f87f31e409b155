// An alert and a release's alarm can notice the same thing. Whichever is told first is the incident's one message.
// Ask under the project's alert lock, which decides which that is.
import type { Transaction } from '@/lib/adapters/database/client';
import type { Alert, Release } from '@/lib/adapters/database/generated/client';
import { releaseSubject } from '@/lib/control/core/releases/store';
import type { RuleName } from '@/lib/domain/alerts/rules';
import { HOUR_MS } from '@/lib/domain/time';

/** Longer than a rule needs to see what an alarm has seen. An alert that comes later is news again. */
const SAME_INCIDENT_MS = HOUR_MS;

/** Whether an alert of this rule has fired since the release began, and still does. */
export async function isReportedByRule(
  tx: Transaction,
  { project, environment, prompt, startedAt }: Release,
  rule: RuleName,
) {
  const since = { gte: startedAt ?? undefined };
  const where = { project, environment, subject: prompt, rule, recoveredAt: null, startedAt: since };
  return (await tx.alert.count({ where })) > 0;
}

/** Whether this new alert's incident has been told as the live release's alarm. Events up to `told` have been. */
export async function isReportedByRelease(tx: Transaction, alert: Alert, told: number) {
  const { project, environment, subject: prompt, rule, startedAt } = alert;
  const live = await tx.release.findFirst({ where: { project, environment, prompt, state: 'live' } });
  if (!live) return false;
  const alarm = await tx.auditEvent.findFirst({
    where: {
      project,
      subject: releaseSubject(live),
      action: 'release.alarmed',
      sequence: { lte: told },
      at: { gt: new Date(+startedAt - SAME_INCIDENT_MS) },
      after: { path: ['rule'], equals: rule },
    },
  });
  if (!alarm) return false;
  // After a recovery, it is another incident.
  return !(await tx.alert.count({
    where: { project, environment, subject: prompt, rule, recoveredAt: { gt: alarm.at } },
  }));
}
