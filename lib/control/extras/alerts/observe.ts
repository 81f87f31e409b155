import { LRUCache } from 'lru-cache';
import type { Database } from '@/lib/adapters/database/client';
import { lastMinutes, readTallies } from '@/lib/control/core/ratios/figures';
import { readDelays } from '@/lib/control/core/releases/event-delays';
import { WINDOWS } from '@/lib/domain/alerts/built-in';
import type { PromptObservations } from '@/lib/domain/alerts/observations';
import { rangesOfSteps } from '@/lib/domain/alerts/own-ratios';
import { SLOW_MINUTES } from '@/lib/domain/alerts/watch';
import { figuresOf, tallyIndexesOf } from '@/lib/domain/metrics/tally';
import { floorTo } from '@/lib/domain/ratio/rollups';
import { ratiosOf } from '@/lib/domain/ratio-definitions/catalog';
import type { RatioDefinition } from '@/lib/domain/ratio-definitions/definition';
import { DAY_MS, MINUTE_MS } from '@/lib/domain/time';
import { loadLock } from '@/lib/serving/bundles/load';
import { loadPrompt } from '@/lib/serving/bundles/versions';
import { readDefinitions } from '@/lib/serving/ratios/definitions';
import { readServing } from '@/lib/serving/releases/serving';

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

function groupByDeployment<Group extends DeploymentName>(groups: Group[]) {
  const grouped = new Map<string, Group[]>();
  for (const group of groups)
    grouped.get(deploymentKey(group))?.push(group) ?? grouped.set(deploymentKey(group), [group]);
  return grouped;
}

async function readSteps(db: Database, project: string, own: RatioDefinition[], now: number) {
  const steps = [];
  for (const { minutes, from, to } of rangesOfSteps(now))
    for (const { tally, ...step } of await readTallies(db, { project, from, to }, BY_DEPLOYMENT, minutes, [], own))
      steps.push({ ...step, ratios: figuresOf(tally, own).ratios });
  return groupByDeployment(steps);
}

async function observeOwn(db: Database, project: string, own: RatioDefinition[], now: number) {
  const firstUncounted = async () =>
    +(
      (await db.unmeasuredTurn.aggregate({ where: { project }, _min: { startedAt: true } }))._min.startedAt ?? Infinity
    );
  // On both sides, since such a turn may be stored, or counted, while the steps are read.
  const before = await firstUncounted();
  const steps = await readSteps(db, project, own, now);
  return { steps, uncountedFrom: Math.min(before, await firstUncounted()), delays: await readDelays(db, own, now) };
}

/** The figures of each prompt that has had turns lately, in each environment. */
export async function observe(db: Database, project: string, now: number) {
  const read = async (period: { from: number; to: number }, step?: number) =>
    (await readTallies(db, { project, ...period }, BY_DEPLOYMENT, step)).map(({ tally, ...group }) => ({
      ...group,
      ...figuresOf(tally),
      latencies: tallyIndexesOf('latencyBuckets').map((at) => tally[at] ?? 0),
    }));
  const deployments = await read(lastMinutes(Math.max(...WINDOWS), now));
  if (deployments.length === 0) return [];
  const windows = [];
  for (const minutes of WINDOWS) {
    const figures = minutes === WINDOWS.at(-1) ? deployments : await read(lastMinutes(minutes, now));
    windows.push({ minutes, deployments: byDeployment(figures) });
  }
  // On the edges of long rollups, so that it reads few rows.
  const days = byDeployment(
    await read({ from: floorTo(now - DAY_MS, 360), to: floorTo(now - SLOW_MINUTES * MINUTE_MS, 5) }),
  );
  const series = groupByDeployment(await read(lastMinutes(2 * SLOW_MINUTES, now), 1));
  const served = byDeployment((await readServing(db)).filter((serving) => serving.project === project));
  const own = await readDefinitions(db, project);
  const { steps, ...lateness } = own.length ? await observeOwn(db, project, own, now) : { steps: undefined };

  const observed: (DeploymentName &
    Omit<PromptObservations, 'prompt' | 'firing'> & { expected?: PromptObservations['prompt'] })[] = [];
  for (const { environment, prompt } of deployments) {
    const key = deploymentKey({ environment, prompt });
    const live = served.get(key)?.live;
    observed.push({
      environment,
      prompt,
      ratios: ratiosOf(own, prompt),
      windows: windows.flatMap(({ minutes, deployments }) => {
        const figures = deployments.get(key);
        return figures ? { minutes, figures } : [];
      }),
      day: days.get(key),
      minutes: series.get(key) ?? [],
      steps: steps?.get(key),
      ...lateness,
      expected: live && (await expectedOf(db, project, live.bundle)),
    });
  }
  return observed;
}
