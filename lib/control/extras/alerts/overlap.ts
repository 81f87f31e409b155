// A rule and a release's own alert can notice the same thing. Whichever is sent first is the incident's one message.
// Ask under the project's alert lock, which decides which that is.
import type { Transaction } from '@/lib/adapters/database/client';
import type { Alert, Release } from '@/lib/adapters/database/generated/client';
import { releaseSubject } from '@/lib/control/core/releases/store';
import { HOUR_MS } from '@/lib/domain/time';

/** Longer than a rule needs to see what a release's alert has seen. One that comes later is a new incident. */
const SAME_INCIDENT_MS = HOUR_MS;

/** Whether an alert of this rule has fired since the release began, and still does. */
export async function isReportedByRule(tx: Transaction, release: Release, rule: string) {
  const { project, environment, prompt, startedAt } = release;
  const since = { gte: startedAt ?? undefined };
  const where = { project, environment, subject: prompt, rule, recoveredAt: null, startedAt: since };
  return (await tx.alert.count({ where })) > 0;
}

/** Whether the live release's own alert has reported this incident. Audit events up to `cursor` have been sent. */
export async function isReportedByRelease(tx: Transaction, alert: Alert, cursor: number) {
  const { project, environment, subject: prompt, rule, startedAt } = alert;
  const live = await tx.release.findFirst({ where: { project, environment, prompt, state: 'live' } });
  if (!live) return false;
  const event = await tx.auditEvent.findFirst({
    where: {
      project,
      subject: releaseSubject(live),
      action: 'release.alarmed',
      sequence: { lte: cursor },
      at: { gt: new Date(+startedAt - SAME_INCIDENT_MS) },
      after: { path: ['rule'], equals: rule },
    },
  });
  if (!event) return false;
  // After a recovery, it is another incident.
  const recovered = { project, environment, subject: prompt, rule, recoveredAt: { gt: event.at } };
  return !(await tx.alert.count({ where: recovered }));
}
