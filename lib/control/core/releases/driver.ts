import type { Transaction } from '@/lib/adapters/database/client';
import type { Release } from '@/lib/adapters/database/generated/client';
import { lockEnvironment } from '@/lib/control/base/environments/locks';
import { backstopEventsOf, backstopOf, possibleHarmIn } from '@/lib/domain/release/backstop';
import { type Decision, decide, type Findings, showsHarm } from '@/lib/domain/release/decide';
import { explainDecision, explainHarm, JUDGE_NOT_TRUSTED } from '@/lib/domain/release/explain';
import type { ReleaseCommand } from '@/lib/domain/release/machine';
import { breachOf, ceilingsOf, limitsOf } from '@/lib/domain/release/ranges';
import { sharesOf } from '@/lib/domain/release/watch';
import { joinWordings, type Wording } from '@/lib/domain/wording';
import { routine, task } from '@/lib/serving/platform/background';
import type { Services } from '@/lib/serving/platform/services';
import { readPeriods } from './backstop';
import { readUncounted } from './counting';
import { canaryOf, readEvidence } from './evidence';
import { gatherBlocks, gatherPrePeriod, graceOf } from './gather';
import { watchLiveRelease } from './live-watch';
import { auditRelease, findRelease, type StartedRelease } from './store';
import { transition } from './transition';

/** `ratio` is the one that raised an alarm. */
type Judgement = { decision: Decision; explanation: Wording; ratio?: string };

export const judgeCanary = task({
  name: 'releases.judge',
  async run({ release, now }: { release: StartedRelease; now: number }, db): Promise<Judgement> {
    if (release.terms.plan.kind === 'ab' && now > +release.startedAt + graceOf(release))
      await gatherPrePeriod(db, release);
    await gatherBlocks(db, release, now);
    const { plan, watch } = release.terms;
    const { blocks, evidence, unconfirmed, untrusted } = await readEvidence(db, release);
    const periods = await readPeriods(db, release, now);
    const limits = [...sharesOf(watch).flatMap((ratio) => limitsOf(ratio, watch.ranges)), ...ceilingsOf(watch.ranges)];
    const breach = (holds: (id: string) => boolean) =>
      breachOf(
        limits.filter(({ id }) => holds(id)),
        blocks,
      );
    const findings: Findings = {
      ...backstopOf(backstopEventsOf(evidence.metrics), ...periods),
      breach: breach((id) => !untrusted.has(id)),
    };
    // Other plans are promoted by evidence, which such a doubt would keep short.
    if (plan.kind === 'watch') findings.doubt ??= possibleHarmIn(evidence);
    const judged = { ...backstopOf(unconfirmed.metrics, ...periods), breach: breach((id) => untrusted.has(id)) };
    const alarm = showsHarm(unconfirmed, judged) ? explainHarm(unconfirmed, judged) : undefined;
    // Evidence rises and falls, but an alarm stands until a person moves the canary.
    const standing = release.verdict?.do === 'alarm' ? release.verdict.explanation : undefined;
    const alarmText = alarm ? joinWordings([alarm.explanation, JUDGE_NOT_TRUSTED]) : standing;
    const canary = canaryOf(release);
    const decision = decide(canary, evidence, now, { ...findings, alarmed: !!alarmText });
    if (alarmText && decision.do === 'alarm') return { decision, explanation: alarmText, ratio: alarm?.id };
    const uncounted = await readUncounted(db, release, blocks);
    return { decision, explanation: explainDecision(decision, canary, evidence, { findings, uncounted }) };
  },
});

function commandOf(decision: Decision): ReleaseCommand | undefined {
  if (decision.do === 'advance') return { type: 'percent', percent: decision.percent };
  if (decision.do === 'hold') return { type: 'pause' };
  if (decision.do === 'rollback' || decision.do === 'promote') return { type: decision.do };
}

/** Acts on a judgement, unless a person or another replica has moved the canary since it was made. */
export async function applyJudgement(tx: Transaction, judged: Release, { decision, explanation, ratio }: Judgement) {
  await lockEnvironment(tx, judged);
  const release = await findRelease(tx, judged.project, judged.id);
  // A look that was under way when the canary ended may have counted more units.
  if (release.state !== 'canary') await tx.canaryUnit.deleteMany({ where: { releaseId: release.id } });
  const moved =
    release.shares.length !== judged.shares.length ||
    release.paused !== judged.paused ||
    release.mismatchAccepted !== judged.mismatchAccepted;
  if (release.state !== 'canary' || (moved && decision.do !== 'rollback')) return;
  const command = commandOf(decision);
  if (command) await transition(tx, release, command, { explanation });
  await tx.release.update({ where: { id: release.id }, data: { verdict: { do: decision.do, explanation } } });
  if (decision.do === release.verdict?.do) return;
  const { number, prompt, environment } = release;
  const about = { number, prompt, environment };
  if (decision.do === 'undecided')
    await auditRelease(tx, release, { action: 'release.undecided', after: about, reason: explanation });
  if (decision.do === 'alarm') {
    const after = { ...about, rule: ratio ?? null, canary: true };
    await auditRelease(tx, release, { action: 'release.alarmed', after, reason: explanation });
  }
}

/** When the next block can be scored, or this step has had its time. */
function nextLook(release: StartedRelease, now: number): Date {
  const { look, window, every } = release.terms.plan;
  const origin = +release.startedAt + window + graceOf(release);
  const stepEnds = canaryOf(release).stepSince + every;
  return new Date(
    Math.ceil(Math.min(origin + (Math.floor((now - origin) / look) + 1) * look, stepEnds > now ? stepEnds : Infinity)),
  );
}

async function look(services: Services, release: StartedRelease) {
  const { db, changes, ports } = services;
  const now = Date.now();
  // Whoever moves the time of the next look takes this one. If it then dies, the next look covers both.
  const where = { id: release.id, nextLookAt: release.nextLookAt };
  if (!(await db.release.updateMany({ where, data: { nextLookAt: nextLook(release, now) } })).count) return;
  if (release.state !== 'canary') return watchLiveRelease(services, release, now);
  await ports.recorder.flush?.();
  const judgement = await services.offload(judgeCanary, { release, now });
  await db.$transaction((tx) => applyJudgement(tx, release, judgement));
  await changes.sync();
}

export const driveCanaries = routine({
  name: 'releases.drive',
  everyMs: 250,
  async run(services) {
    for (const row of await services.db.release.findMany({ where: { nextLookAt: { lte: new Date() } } })) {
      await look(services, row as StartedRelease).catch((error) =>
        services.log.error({ err: error, release: row.id }, 'Could not judge a canary'),
      );
    }
  },
});
