import type { Database } from '@/lib/adapters/database/client';
import { lockEnvironment } from '@/lib/control/base/environments/locks';
import { definitionsFor, readFigures } from '@/lib/control/core/ratios/figures';
import { floorTo } from '@/lib/domain/ratio/rollups';
import { LONG_WINDOWS } from '@/lib/domain/release/metrics';
import { type LivePeriod, POST_RELEASE_WATCH_MS, postReleaseAlertOf, waitsOf } from '@/lib/domain/release/post-release';
import { ceilingsOf } from '@/lib/domain/release/ranges';
import { HOUR_MS } from '@/lib/domain/time';
import type { Services } from '@/lib/serving/platform/services';
import { readDelays } from './event-delays';
import { auditRelease, deploymentOf, findRelease, type StartedRelease } from './store';

/** Rollups are too coarse to hold against a ceiling, so this many turns are read. */
const MOST_TURNS = 5000;

async function latestTurns(db: Database, release: StartedRelease, from: number) {
  if (!ceilingsOf(release.terms.watch.ranges).length) return [];
  const { project, prompt, environment, bundle } = release;
  return db.turn.findMany({
    where: { project, prompt, environment, bundle, arm: 'live', startedAt: { gte: new Date(from) } },
    select: { latencyMs: true, cost: true },
    orderBy: { startedAt: 'desc' },
    take: MOST_TURNS,
  });
}

async function findAlert({ db, ports }: Services, release: StartedRelease, liveAt: number, now: number) {
  await ports.recorder.flush?.();
  const figures = async (bundle: string, from: number, to: number) =>
    (await readFigures(db, { ...deploymentOf(release), bundle, arm: 'live', from, to }))[0];
  const baseline = await findRelease(db, release.project, release.baselineId ?? '');
  const before = await figures(baseline.bundle, liveAt - POST_RELEASE_WATCH_MS, liveAt);
  // Once the canary has ended, only the current definitions are measured.
  const watch = { ...release.terms.watch, definitions: await definitionsFor(db, release) };
  const waits = waitsOf(watch, LONG_WINDOWS * release.terms.plan.window, await readDelays(db, watch.definitions, now));
  // A sudden fault shows in the last hour, a slight one only over the whole time.
  for (const from of new Set([Math.max(liveAt, now - HOUR_MS), liveAt])) {
    const since = await figures(release.bundle, from, now);
    if (!since) continue;
    const settled: LivePeriod['settled'] = new Map();
    for (const wait of new Set(waits.map(({ ms }) => ms))) {
      const settledBy = floorTo(now - wait, 1);
      const read = settledBy > from ? await figures(release.bundle, from, settledBy) : undefined;
      for (const { id, ms } of waits) if (ms === wait) settled.set(id, read);
    }
    const latest = await latestTurns(db, release, from);
    const alert = postReleaseAlertOf(watch, { figures: since, settled, latest }, before);
    if (alert) return alert;
  }
}

/** One look at a release in the day after it went live. It raises at most one alert, and leaves the rollback to a person. */
export async function watchLiveRelease(services: Services, release: StartedRelease, now: number) {
  const { db } = services;
  const { id, number, prompt, environment } = release;
  const liveAt = +(release.liveAt ?? 0);
  if (now > liveAt + POST_RELEASE_WATCH_MS) {
    await db.release.update({ where: { id }, data: { nextLookAt: null } });
    return;
  }
  const alert = await findAlert(services, release, liveAt, now);
  if (!alert) return;
  const { explanation } = alert;
  await db.$transaction(async (tx) => {
    await lockEnvironment(tx, release);
    const { count } = await tx.release.updateMany({
      where: { id, state: 'live', nextLookAt: { not: null } },
      data: { nextLookAt: null, verdict: { do: 'alarm', explanation } },
    });
    const after = { number, prompt, environment, rule: alert.rule ?? null };
    if (count) await auditRelease(tx, release, { action: 'release.alarmed', after, reason: explanation });
  });
}
