import type { Database, Transaction } from '@/lib/adapters/database/client';
import type { Alert } from '@/lib/adapters/database/generated/client';
import { ownersOf } from '@/lib/control/core/prompts/owners';
import { ruleOfAlert, settingOf, stillWatches } from '@/lib/domain/alerts/rules';
import { type AlertText, type Cause, describeEnding, endingBy, inEnvironment } from '@/lib/domain/alerts/sentences';
import { type AlertState, CLOSINGS } from '@/lib/domain/notifications/alert-state';
import { floorTo } from '@/lib/domain/ratio/rollups';
import { MINUTE_MS } from '@/lib/domain/time';
import { Symptom } from '@/lib/domain/triage/evidence';
import { joinWordings } from '@/lib/domain/wording';
import { routine } from '@/lib/serving/platform/background';
import { notify } from '@/lib/serving/webhooks/notify';
import { type AlertFinding, findAlertConditions } from './findings';
import { latestChange } from './latest-change';
import { isReportedByRelease } from './overlap';
import { type AlertSettings, forEachProject, readRules, withAlertLock } from './settings';

const CHECK_MS = 10_000;
/** So that a ratio which hovers around its limit is one incident. */
const CALM_MS = 120_000;
/** A link's chart starts this long before the incident, so that the jump shows. */
const LEAD_MINUTES = 30;

/** It names its period, since it may be opened days later. */
export function triageLink(environment: string, prompt: string, from: number, ratio?: string) {
  const query = { tab: 'triage', prompt, environment, ...(ratio && { ratio }) };
  return `/ratios?${new URLSearchParams({ ...query, from: new Date(floorTo(from, 1)).toISOString() })}`;
}

export const inTab = (link: string, tab: string) => link.replace('tab=triage', `tab=${tab}`);
export const linkUntil = (link: string, to: Date) => `${link}&${new URLSearchParams({ to: to.toISOString() })}`;

function announce(tx: Transaction, alert: Alert, state: AlertState, said: AlertText) {
  const { id, project, rule, environment, subject, link, told: to } = alert;
  const data = { id, rule, environment, subject, state };
  const type = state === 'firing' ? state : CLOSINGS.includes(state) ? 'closed' : 'recovered';
  return notify(tx, {
    project,
    kind: `alert.${type}`,
    link,
    to,
    data,
    thread: id,
    ...inEnvironment(said, environment),
  });
}

async function fire(tx: Transaction, settings: AlertSettings, { minutes = 0, ...finding }: AlertFinding, now: Date) {
  const { project, auditSequence } = settings;
  const { rule, environment, subject: prompt, title } = finding;
  const owners = rule === 'quality' ? await ownersOf(tx, project, prompt) : [];
  const change = rule === 'quality' && (await latestChange(tx, { project, environment, prompt }));
  const body = joinWordings([finding.body, change], '\n', '\n');
  const from = +now - (minutes + LEAD_MINUTES) * MINUTE_MS;
  const symptom = finding.limit?.own ? rule : Symptom.safeParse(rule).data;
  const triage = triageLink(environment, prompt, from, symptom);
  const link =
    rule === 'breaker' ? '/settings/providers' : (finding.link ?? (rule === 'cost' ? inTab(triage, 'cost') : triage));
  const alert = await tx.alert.create({
    data: { ...finding, project, body, link, told: owners.map(({ id }) => id), startedAt: now, lastSeenAt: now },
  });
  if (!(await isReportedByRelease(tx, alert, auditSequence))) await announce(tx, alert, 'firing', { title, body });
}

/** The caller holds the project's alert lock. */
export async function endAlert(tx: Transaction, alert: Alert, cause: Cause, now: Date) {
  const { id, rule, subject } = alert;
  const ending = endingBy(cause);
  const link = rule === 'breaker' ? alert.link : linkUntil(alert.link, now);
  const ended = await tx.alert.update({ where: { id }, data: { recoveredAt: now, ending, link } });
  await announce(
    tx,
    ended,
    ending,
    describeEnding(subject, ruleOfAlert(alert), cause, +alert.lastSeenAt - +alert.startedAt),
  );
}

/** Looks at a project once. It reads without a lock, and gives way if a later look has been acted on meanwhile. */
export async function checkAlerts(db: Database, settings: AlertSettings) {
  const { project } = settings;
  const now = new Date();
  const where = { project, recoveredAt: null };
  const { findings, endingOf } = await findAlertConditions(db, settings, await db.alert.findMany({ where }), +now);
  const keyOf = ({ rule, environment, subject }: Alert | AlertFinding) => JSON.stringify([rule, environment, subject]);

  await withAlertLock(db, project, async (tx, locked) => {
    if (locked.checkedAt && locked.checkedAt > now) return;
    const rules = await readRules(tx, project);
    // A later ratio of the same id starts from the defaults.
    const tuning = Object.fromEntries(Object.entries(locked.rules).filter(([id]) => rules.has(id)));
    await tx.alertDesk.update({ where: { project }, data: { checkedAt: now, rules: tuning } });
    function whyUnwatched({ rule: id, limit }: Alert | AlertFinding) {
      const rule = rules.get(id);
      if (!stillWatches(rule, limit?.own)) return 'redefined';
      return settingOf(tuning, rule).enabled ? undefined : 'switched_off';
    }

    const firing = new Map<string, Alert>();
    for (const alert of await tx.alert.findMany({ where })) {
      const cause = whyUnwatched(alert);
      if (cause) await endAlert(tx, alert, cause, now);
      else firing.set(keyOf(alert), alert);
    }
    for (const finding of findings)
      if (!whyUnwatched(finding) && !firing.has(keyOf(finding))) await fire(tx, locked, finding, now);

    const seen = findings.flatMap((finding) => firing.get(keyOf(finding))?.id ?? []);
    if (seen.length) await tx.alert.updateMany({ where: { id: { in: seen } }, data: { lastSeenAt: now } });
    for (const alert of firing.values())
      if (!seen.includes(alert.id) && +now - +alert.lastSeenAt >= CALM_MS)
        await endAlert(tx, alert, endingOf(alert), now);
  });
}

export const watchAlerts = routine({
  name: 'alerts.check',
  everyMs: CHECK_MS,
  run: forEachProject(async ({ db }, settings) => {
    // Another replica has just done it.
    if (Date.now() - Number(settings.checkedAt) > CHECK_MS / 2) await checkAlerts(db, settings);
  }),
});
