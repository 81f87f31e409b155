import { setMaxListeners } from 'node:events';
import { routine } from '@/lib/serving/platform/background';
import type { Services } from '@/lib/serving/platform/services';
import { drawBacklog, fillBacklog } from './backlog';
import { Backoff } from './backoff';
import { AHEAD, requireBudget } from './budget';
import { drawLive } from './live';
import { type Round, readJudgedDefinitions } from './round';
import { judgesOf } from './turns';

const EVERY_MS = 2000;

/** `filledFor` names the definitions and live releases for which the backlog was last filled. */
type ProjectState = { backoff: Backoff; filledFor?: string; running?: Promise<void> };

function createJudging({ onStop }: Services) {
  const projects = new Map<string, ProjectState>();
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  onStop(() => {
    stopping.abort();
    return Promise.all([...projects.values()].map(({ running }) => running));
  });
  return { projects, signal: stopping.signal };
}

/** Waits for them all even if one throws, so that none outlives its round. */
async function makeCalls(calls: (() => Promise<void>)[]) {
  for (const result of await Promise.allSettled(calls.map((call) => call())))
    if (result.status === 'rejected') throw result.reason;
  return calls.length;
}

async function refillBacklog({ services, project, definitions }: Round, state: ProjectState) {
  const { _max } = await services.db.release.aggregate({ where: { project }, _max: { liveAt: true, endedAt: true } });
  const wanted = JSON.stringify([definitions.map(({ number }) => number), _max]);
  if (wanted === state.filledFor) return;
  await services.ports.recorder.flush?.();
  await services.offload(fillBacklog, { project, definitions });
  state.filledFor = wanted;
}

async function judgeProject(services: Services, project: string, state: ProjectState, signal: AbortSignal) {
  const { db } = services;
  const budget = await requireBudget(db, project);
  if (!AHEAD.now(budget, Date.now())) return;
  const readAt = new Date();
  const definitions = await readJudgedDefinitions(db, project);
  const round = {
    services,
    project,
    definitions,
    readAt,
    judges: judgesOf(db, project),
    backoff: state.backoff,
    signal,
  };
  await makeCalls(await drawLive(round, budget));
  if (definitions.length === 0) return;
  await refillBacklog(round, state);
  const until = Date.now() + EVERY_MS;
  while (!signal.aborted && Date.now() < until && (await makeCalls(await drawBacklog(round))));
}

/** Each project's round runs by itself, so that one's slow model holds up no other. */
export const judgeSample = routine({
  name: 'ratios.judge',
  everyMs: EVERY_MS,
  async run(services) {
    const { db, link, log, instances } = services;
    const asking = await db.$queryRaw<{ project: string }[]>`
      SELECT project FROM "JudgeBudget" LEFT JOIN "JudgeUse" USING (project) WHERE "perDay" > 0 AND "ratiosOnly" IS NOT true
      UNION SELECT project FROM "RatioDefinition" AS definition WHERE settings -> 'judge' IS NOT NULL AND (
        "retiredAt" IS NULL OR EXISTS (SELECT FROM "Release" WHERE project = definition.project AND state = 'canary'))`;
    for (const { project } of asking) {
      const { projects, signal } = instances.of(createJudging, services);
      const state = projects.get(project) ?? { backoff: new Backoff() };
      projects.set(project, state);
      if (signal.aborted) return;
      state.running ??= judgeProject(services, project, state, signal)
        .catch(async (error) => {
          if (!signal.aborted && (await link.isReachable())) log.error({ err: error, project }, 'Judging failed');
        })
        .finally(() => {
          state.running = undefined;
        });
    }
  },
});
