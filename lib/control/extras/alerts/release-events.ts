import type { AuditEvent, Release } from '@/lib/adapters/database/generated/client';
import { ownersOf } from '@/lib/control/core/prompts/owners';
import { reviewOf } from '@/lib/control/core/releases/review';
import { findRelease } from '@/lib/control/core/releases/store';
import { nameOnOneLine } from '@/lib/domain/alerts/rules';
import { inEnvironment } from '@/lib/domain/alerts/sentences';
import { nextInReview, STEP_NAMES } from '@/lib/domain/release/next-step';
import { blockersOf } from '@/lib/domain/release/review';
import { DAY_MS } from '@/lib/domain/time';
import type { Wording } from '@/lib/domain/wording';
import { joinWordings } from '@/lib/domain/wording';
import { routine } from '@/lib/serving/platform/background';
import type { Services } from '@/lib/serving/platform/services';
import { type Notification, notify } from '@/lib/serving/webhooks/notify';
import { isReportedByRule } from './overlap';
import { type AlertSettings, forEachProject, withAlertLock } from './settings';

const BATCH = 200;
/** After a long stop, older events are stale. */
const STALE_AFTER_MS = DAY_MS;

type After = { state?: string; percent?: number; explanation?: Wording; rule?: string | null; canary?: boolean };
/** A release's own alert names the rule that watches the same thing. */
type ReleaseNotification = Notification & { twin?: { release: Release; rule: string } };

const LIVE = { en: 'is live', zh: '已全量上线' };
const share = ({ percent }: After) => ({ en: `is a canary at ${percent}%`, zh: `正在灰度，比例 ${percent}%` });

/** `urgent` ones also go to the prompt's owners. With `waits`, Reins has changed nothing, and a person has to. */
const EVENTS: Record<string, { say(after: After): Wording; urgent?: true; waits?: Wording }> = {
  'release.started': { say: (after) => (after.state === 'live' ? LIVE : share(after)) },
  'release.percent_set': { say: share },
  'release.promoted': { say: () => LIVE },
  'release.resumed': { say: () => ({ en: 'has resumed', zh: '已继续灰度' }) },
  'release.paused': { say: () => ({ en: 'is paused', zh: '已暂停灰度' }), urgent: true },
  'release.rolled_back': { say: () => ({ en: 'was rolled back', zh: '已回滚' }), urgent: true },
  'release.kept': { say: () => ({ en: 'stays live despite its alert', zh: '告警后决定保持上线' }) },
  'release.undecided': {
    say: () => ({ en: 'needs a decision', zh: '需要人工决定' }),
    urgent: true,
    waits: {
      en: 'The canary goes on until a person promotes it or rolls it back.',
      zh: '灰度仍在进行，等待人工决定全量还是回滚。',
    },
  },
  'release.alarmed': {
    say: () => ({ en: 'got worse after going live', zh: '上线后表现变差' }),
    urgent: true,
    waits: {
      en: 'It is still live, and waits for a person to roll it back or keep it.',
      zh: '它仍在线上，不会自动回滚，等待人工决定回滚还是保留。',
    },
  },
};

/** A judge that people have not checked may be wrong, so its ratio cannot roll a canary back. */
const CANARY_ALARMED: (typeof EVENTS)[string] = {
  say: () => ({ en: 'may be doing harm', zh: '可能存在问题' }),
  urgent: true,
  waits: {
    en: 'The canary stays at its share until a person promotes it or rolls it back.',
    zh: '灰度保持当前比例，等待人工决定全量还是回滚。',
  },
};

function about({ id, project, prompt, number, environment }: Release, what: Wording, body: Wording) {
  const title = { en: `${prompt} #${number} ${what.en}`, zh: `${prompt} #${number} ${what.zh}` };
  const data = { id, number, prompt, environment };
  return { project, link: `/releases/${id}`, data, ...inEnvironment({ title, body }, environment) };
}

async function notificationsOf({ db }: Services, release: Release, event: AuditEvent): Promise<ReleaseNotification[]> {
  const { action: kind, actorName, reason } = event;
  const after = (event.after ?? {}) as After;
  const template = kind === 'release.alarmed' && after.canary ? CANARY_ALARMED : EVENTS[kind];
  if (!template) return [];
  const by = actorName
    ? { en: `By ${actorName}.`, zh: `操作人：${actorName}。` }
    : { en: 'By Reins.', zh: '由 Reins 自动执行。' };
  // It may hold the name of an own ratio.
  const explanation = after.explanation && nameOnOneLine(after.explanation);
  const body = joinWordings([template.waits ?? by, explanation ?? (!!reason && { en: reason, zh: reason })]);
  const owners = template.urgent ? await ownersOf(db, release.project, release.prompt) : [];
  // That a canary waits for a person is news, even if its ratio's own alert has fired.
  const twin = after.rule && !after.canary ? { release, rule: after.rule } : undefined;
  const to = owners.map(({ id }) => id);
  return [{ ...about(release, template.say(after), body), kind, to, thread: release.id, twin }];
}

/** Asks those who can take the next step, once for each thing to be signed. */
async function requestOf(services: Services, release: Release): Promise<Notification[]> {
  if (release.state !== 'review') return [];
  const review = await reviewOf(services, release);
  const { step, who } = nextInReview(review, blockersOf(review));
  if (step !== 'sign' && step !== 'admit' && step !== 'staff') return [];
  const thread = `${step} ${review.digest}`;
  if (await services.db.notice.findFirst({ where: { project: release.project, thread } })) return [];
  const body = joinWordings([STEP_NAMES[step], !!release.note && { en: release.note, zh: release.note }], '\n', '\n');
  const notification = about(release, { en: 'waits for review', zh: '等待评审' }, body);
  return [{ ...notification, kind: 'release.review_requested', to: who.map(({ id }) => id), thread }];
}

/** Turns new audit events into notifications. The cursor moves in the transaction that queues them, so each is sent once. */
export async function followReleases(services: Services, { project, auditSequence }: AlertSettings) {
  const { db } = services;
  const events = await db.auditEvent.findMany({
    where: { project, sequence: { gt: auditSequence } },
    orderBy: { sequence: 'asc' },
    take: BATCH,
  });
  const last = events.at(-1);
  if (!last) return;
  const notifications: ReleaseNotification[] = [];
  const touched = new Map<string, Release>();
  const hasWebhooks = (await db.webhook.count({ where: { project } })) > 0;
  for (const event of hasWebhooks ? events : []) {
    const [kind, id = ''] = event.subject.split(':');
    if (kind !== 'release' || Date.now() - +event.at > STALE_AFTER_MS) continue;
    const release = touched.get(id) ?? (await findRelease(db, project, id));
    touched.set(id, release);
    notifications.push(...(await notificationsOf(services, release, event)));
  }
  for (const release of touched.values()) {
    // One release that cannot be judged must not hold up the notifications of the others.
    const requests = await requestOf(services, release).catch((error) => {
      services.log.warn({ err: error, release: release.id }, 'Could not tell who should review a release');
      return [];
    });
    notifications.push(...requests);
  }
  await withAlertLock(db, project, async (tx, settings) => {
    if (settings.auditSequence !== auditSequence) return;
    await tx.alertDesk.update({ where: { project }, data: { auditSequence: last.sequence } });
    for (const { twin, ...notification } of notifications) {
      const isKnown = twin && (await isReportedByRule(tx, twin.release, twin.rule));
      await notify(tx, { ...notification, except: isKnown ? 'alerts' : undefined });
    }
  });
}

export const notifyOfReleases = routine({
  name: 'alerts.releases',
  everyMs: 2000,
  run: forEachProject(followReleases),
});
