import { audit } from '@/lib/control/base/audit/audit';
import { AFTERCARE_MS, alarmOf } from '@/lib/domain/release/aftercare';
import { HOUR_MS } from '@/lib/domain/time';
import type { Services } from '@/lib/serving/platform/services';
import { readFigures } from '../ratios/figures';
import { findRelease, lineOf, type Started, subjectOf } from './store';
import { lockEnvironment } from '@/lib/control/base/environments/locks';

async function findAlarm({ db, ports }: Services, release: Started, liveAt: number, now: number) {
  await ports.recorder.flush?.();
  const figures = async (bundle: string, from: number, to: number) =>
    (await readFigures(db, { ...lineOf(release), bundle, arm: 'live', from, to }))[0];
  const baseline = await findRelease(db, release.project, release.baselineId ?? '');
  const before = await figures(baseline.bundle, liveAt - AFTERCARE_MS, liveAt);
  // A sudden fault shows in the last hour, a slight one only over the whole time.
  for (const from of new Set([Math.max(liveAt, now - HOUR_MS), liveAt])) {
    const since = await figures(release.bundle, from, now);
    const alarm = since && alarmOf(release.terms.watch, since, before);
    if (alarm) return alarm;
  }
}

/** One look at a release in the day after it went live. It raises at most one alarm, and leaves the rollback to a person. */
export async function lookAfter(services: Services, release: Started, now: number) {
  const { db } = services;
  const { id, project, number, prompt, environment } = release;
  const liveAt = +(release.liveAt ?? 0);
  if (now > liveAt + AFTERCARE_MS) {
    await db.release.update({ where: { id }, data: { nextLookAt: null } });
    return;
  }
  const alarm = await findAlarm(services, release, liveAt, now);
  if (!alarm) return;
  const { explanation } = alarm;
  await db.$transaction(async (tx) => {
    await lockEnvironment(tx, release);
    const where = { id, state: 'live', nextLookAt: { not: null } };
    const { count } = await tx.release.updateMany({
      where,
      data: { nextLookAt: null, verdict: { do: 'alarm', explanation } },
    });
    const after = { number, prompt, environment, rule: alarm.rule ?? null };
    if (count)
      await audit(
        tx,
        { project },
        { action: 'release.alarmed', subject: subjectOf(release), after, reason: explanation },
      );
  });
}
