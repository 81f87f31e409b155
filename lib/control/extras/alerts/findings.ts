import { LRUCache } from 'lru-cache';
import type { Database } from '@/lib/adapters/database/client';
import type { Alert } from '@/lib/adapters/database/generated/client';
import { lastMinutes, readFigures } from '@/lib/control/core/ratios/figures';
import { lastHandover } from '@/lib/control/core/releases/store';
import { readReplicas } from '@/lib/control/core/replicas/operations';
import type { RuleName } from '@/lib/domain/alerts/rules';
import { type AlertText, describeBreach, describeBreaker, describeLag } from '@/lib/domain/alerts/sentences';
import {
  breachesOf,
  endingOf,
  type Limit,
  limitOf,
  type PromptObservations,
  SLOW_MINUTES,
  WINDOWS,
} from '@/lib/domain/alerts/watch';
import type { Figures } from '@/lib/domain/metrics/tally';
import { CLOSINGS, type Ending } from '@/lib/domain/notifications/alert-state';
import { floorTo } from '@/lib/domain/ratio/rollups';
import { MINUTE_MS } from '@/lib/domain/time';
import { loadLock } from '@/lib/serving/bundles/load';
import { loadPrompt } from '@/lib/serving/bundles/versions';
import { readBreakers } from '@/lib/serving/models/breaker-reports';
import { readServing } from '@/lib/serving/releases/serving';
import { findRecordingProblems } from './recording';
import type { AlertSettings } from './settings';

export type AlertFinding = AlertText & {
  rule: RuleName;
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

const DAY_MINUTES = 1440;
/** A bundle with a large corpus takes some seconds to load. */
const LOADING_MS = 15_000;
export const BY_DEPLOYMENT = ['environment', 'prompt'] as const;

export type DeploymentName = { environment: string; prompt: string };
export const deploymentKey = ({ environment, prompt }: DeploymentName) => JSON.stringify([environment, prompt]);
export const byDeployment = <Group extends DeploymentName>(groups: Group[]) =>
  new Map(groups.map((group) => [deploymentKey(group), group]));

const expectationCache = () => new LRUCache<string, NonNullable<PromptObservations['prompt']>>({ max: 2000 });

export async function expectedOf(db: Database, project: string, bundle: string) {
  const expectations = db.caches.of(expectationCache);
  const known = expectations.get(bundle);
  if (known) return known;
  const { prompt, prompts } = await loadLock(db, project, bundle);
  const { ratios, style } = await loadPrompt(db, project, prompts[prompt] ?? '');
  expectations.set(bundle, { ratios, style });
  return { ratios, style };
}

async function inFigures(
  db: Database,
  { project, rules }: AlertSettings,
  firing: Alert[],
  now: number,
): Promise<Findings> {
  const read = (minutes: number, step?: number) =>
    readFigures(db, { project, ...lastMinutes(minutes, now) }, BY_DEPLOYMENT, step);
  const deployments = await read(Math.max(...WINDOWS));
  if (deployments.length === 0) return { findings: [], endings: [] };
  const windows: { minutes: number; deployments: Map<string, Figures> }[] = [];
  for (const minutes of WINDOWS) {
    const figures = minutes === WINDOWS.at(-1) ? deployments : await read(minutes);
    windows.push({ minutes, deployments: byDeployment(figures) });
  }
  // On the edges of long rollups, so that it reads few rows.
  const day = { from: floorTo(now - DAY_MINUTES * MINUTE_MS, 360), to: floorTo(now - SLOW_MINUTES * MINUTE_MS, 5) };
  const days = byDeployment(await readFigures(db, { project, ...day }, BY_DEPLOYMENT));
  const series = new Map<string, Awaited<ReturnType<typeof read>>>();
  for (const point of await read(2 * SLOW_MINUTES, 1))
    series.get(deploymentKey(point))?.push(point) ?? series.set(deploymentKey(point), [point]);
  const served = byDeployment((await readServing(db)).filter((serving) => serving.project === project));

  const recovered = await db.alert.findMany({
    where: {
      project,
      ending: { notIn: CLOSINGS },
      recoveredAt: { gt: new Date(lastMinutes(Math.max(...WINDOWS), now).from) },
    },
    orderBy: { lastSeenAt: 'asc' },
  });

  const { findings, endings }: Findings = { findings: [], endings: [] };
  for (const { environment, prompt } of deployments) {
    const key = deploymentKey({ environment, prompt });
    const live = served.get(key)?.live;
    const isOwn = (alert: Alert) => alert.environment === environment && alert.subject === prompt;
    // What has lasted a whole day is the new usual.
    const fresh = firing.filter(isOwn).filter(({ startedAt }) => now - +startedAt < DAY_MINUTES * MINUTE_MS);
    const watched = {
      windows: windows.flatMap(({ minutes, deployments }) => {
        const figures = deployments.get(key);
        return figures ? { minutes, figures } : [];
      }),
      day: days.get(key),
      minutes: series.get(key) ?? [],
      prompt: live && (await expectedOf(db, project, live.bundle)),
      firing: new Map(fresh.map(({ rule, usual }) => [rule, usual])),
      recovered: new Map(recovered.filter(isOwn).map(({ rule, lastSeenAt }) => [rule, +lastSeenAt])),
    };
    for (const breach of breachesOf(watched, rules, now)) {
      const { rule, usual, minutes } = breach;
      const message = describeBreach(prompt, breach);
      findings.push({ rule, environment, subject: prompt, usual, limit: limitOf(breach), minutes, ...message });
    }
    for (const { id, rule, limit } of firing.filter(isOwn))
      if (limit) endings.push([id, endingOf(rule, limit, watched, now)]);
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
