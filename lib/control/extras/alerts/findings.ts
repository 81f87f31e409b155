import { setImmediate as pause } from 'node:timers/promises';
import type { Database } from '@/lib/adapters/database/client';
import type { Alert } from '@/lib/adapters/database/generated/client';
import { lastHandover } from '@/lib/control/core/releases/store';
import { readReplicas } from '@/lib/control/core/replicas/operations';
import type { Limit } from '@/lib/domain/alerts/observations';
import type { WatchedRatio } from '@/lib/domain/alerts/rules';
import { type AlertText, describeBreach, describeBreaker, describeLag } from '@/lib/domain/alerts/sentences';
import { breachesOf, endingOf, limitOf } from '@/lib/domain/alerts/watch';
import { CLOSINGS, type Ending } from '@/lib/domain/notifications/alert-state';
import { DAY_MS } from '@/lib/domain/time';
import { readBreakers } from '@/lib/serving/models/breaker-reports';
import { byDeployment, deploymentKey, observe } from './observe';
import { findRecordingProblems } from './recording';
import type { AlertSettings } from './settings';

export type AlertFinding = AlertText & {
  rule: string;
  environment: string;
  subject: string;
  usual?: number | null;
  limit?: Limit;
  minutes?: number;
  /** Where to look, if not at triage. */
  link?: string;
};

/** `endings` has, by id, how each firing alert would end if it is not among the findings. */
type Findings = { findings: AlertFinding[]; endings: [string, Ending][] };

/** A bundle with a large corpus takes some seconds to load. */
const LOADING_MS = 15_000;

async function inFigures(
  db: Database,
  { project, rules }: AlertSettings,
  firing: Alert[],
  now: number,
): Promise<Findings> {
  const { findings, endings }: Findings = { findings: [], endings: [] };
  const deployments = await observe(db, project, now);
  if (deployments.length === 0) return { findings, endings };
  const recovered = await db.alert.findMany({
    where: { project, ending: { notIn: CLOSINGS }, recoveredAt: { gt: new Date(now - DAY_MS) } },
    orderBy: { lastSeenAt: 'asc' },
  });

  for (const { environment, prompt, expected, ...figures } of deployments) {
    const counts = (own: WatchedRatio) =>
      figures.ratios.some(({ key, worse }) => key === own.key && worse === own.worse);
    // What an earlier definition counted says nothing of today's.
    const isHere = ({ limit, ...alert }: Alert) =>
      alert.environment === environment && alert.subject === prompt && (!limit?.own || counts(limit.own));
    // What has lasted a whole day is the new usual.
    const fresh = firing.filter(isHere).filter(({ startedAt }) => now - +startedAt < DAY_MS);
    const watched = {
      ...figures,
      prompt: expected,
      firing: new Map(fresh.map(({ rule, usual }) => [rule, usual])),
      recovered: new Map(recovered.filter(isHere).map(({ rule, lastSeenAt }) => [rule, +lastSeenAt])),
    };
    for (const { rule, breach } of breachesOf(watched, rules, now)) {
      const { usual, minutes } = breach;
      const found = { rule: rule.id, environment, subject: prompt, usual, limit: limitOf(rule, breach), minutes };
      findings.push({ ...found, ...describeBreach(prompt, rule, breach) });
    }
    for (const { id, rule, limit } of firing.filter(isHere))
      if (limit) endings.push([id, endingOf(rule, limit, watched, now)]);
    // With many prompts and ratios, turns would wait for all of this.
    await pause();
  }
  return { findings, endings };
}

async function inBreakers(db: Database, project: string, firing: Alert[]): Promise<Findings> {
  const breakers = await readBreakers(db, project);
  const findings: AlertFinding[] = [];
  for (const [model, counts] of breakers)
    if (counts.state !== 'closed')
      findings.push({ rule: 'breaker', environment: '', subject: model, ...describeBreaker(model, counts) });
  const endings: Findings['endings'] = [];
  for (const { id, subject: model } of firing.filter(({ rule }) => rule === 'breaker')) {
    const isManual = await db.modelSetting.count({ where: { project, model, switch: { not: 'auto' } } });
    endings.push([id, isManual ? 'switched_off' : breakers.has(model) ? 'recovered' : 'quiet']);
  }
  return { findings, endings };
}

/** A replica counts as behind only if it has said so itself, after it has had time to load. */
async function inReplicas(db: Database, project: string): Promise<AlertFinding[]> {
  const replicas = await readReplicas(db, project);
  const behind = replicas.flatMap(({ host, seenAt, serving }) =>
    serving.filter((report) => report.behind).map((report) => ({ ...report, host, seenAt })),
  );
  const findings: AlertFinding[] = [];
  for (const [key, { environment, prompt }] of byDeployment(behind)) {
    const due = (await lastHandover(db, { project, environment, prompt })) + LOADING_MS;
    const hosts = behind
      .filter((report) => deploymentKey(report) === key && +report.seenAt > due)
      .map(({ host }) => host);
    if (hosts.length)
      findings.push({ rule: 'replica', environment, subject: prompt, ...describeLag(prompt, hosts, replicas.length) });
  }
  return findings;
}

/** Everything that is wrong in a project now, and how an alert would end that no longer is. */
export async function findAlertConditions(db: Database, settings: AlertSettings, firing: Alert[], now: number) {
  const { project } = settings;
  const [figures, breakers] = [await inFigures(db, settings, firing, now), await inBreakers(db, project, firing)];
  const endings = new Map([...figures.endings, ...breakers.endings]);
  return {
    findings: [
      ...figures.findings,
      ...breakers.findings,
      ...(await inReplicas(db, project)),
      ...(await findRecordingProblems(db, project, now)),
    ],
    // One that has a limit and was not judged has had no turns at all.
    endingOf: ({ id, limit }: Alert): Ending => endings.get(id) ?? (limit ? 'quiet' : 'recovered'),
  };
}
