import { LRUCache } from 'lru-cache';
import { type Database, Prisma, type Transaction } from '@/lib/adapters/database/client';
import { isMet, type OwnMeasure } from '@/lib/domain/ratio/ratio';
import { floorTo, SPANS } from '@/lib/domain/ratio/rollups';
import type { RatioDefinition } from '@/lib/domain/ratio-definitions/definition';
import { compileRules, type Rules } from '@/lib/domain/ratio-definitions/rules';
import { LAST_MOMENT } from '@/lib/domain/time';
import { routine, task } from '@/lib/serving/platform/background';
import type { Services } from '@/lib/serving/platform/services';
import { definitionOf, readMeasuredDefinitions } from '@/lib/serving/ratios/definitions';
import { keepLateMeasures, replaceLateMeasures } from '@/lib/serving/recorder/late-measures';
import { addToRollups, RollupAdditions } from '@/lib/serving/recorder/rollups';
import { type PastTurn, readPastTurns, readReported, SLICE_TURNS, startOfSlice } from './stored-turns';

/** A shutdown waits for this much work. */
const STRETCH_MS = 3000;
const REST_MS = 10_000;
const LONGEST_SPAN = Math.max(...SPANS);

const compiledRules = () =>
  new LRUCache<string, Rules>({ max: 20, memoMethod: (definitions) => compileRules(JSON.parse(definitions)) });

/** What a new definition starts with. */
export async function pastToCount(tx: Transaction, project: string) {
  const [{ oldest }] = await tx.$queryRaw<[{ oldest: Date | null }]>`
    SELECT min("startedAt") AS oldest FROM "Turn" WHERE project = ${project}`;
  // Turns expire by whole days. One that is still on its way to the database may have begun before all that are there.
  const since = new Date(floorTo(+(oldest ?? Date.now()), 1440));
  const [{ turns }] = await tx.$queryRaw<[{ turns: number }]>`
    SELECT coalesce(sum(tally[1]), 0)::int AS turns FROM "Rollup"
    WHERE project = ${project} AND minutes = ${LONGEST_SPAN} AND start >= ${since}`;
  return { firstTurnAt: since, countedFrom: new Date(LAST_MOMENT), toCount: turns };
}

type Counting = {
  turns: PastTurn[];
  /** Makes the work this replica's, or says that another was first. */
  claim(tx: Transaction): Promise<boolean>;
  measure(turn: PastTurn): OwnMeasure[];
  reported?: RatioDefinition[];
};

/** What the app reported before these definitions were made. */
async function countReported(tx: Transaction, additions: RollupAdditions, { turns, reported = [] }: Counting) {
  if (reported.length === 0 || turns.length === 0) return;
  const ids = turns.map(({ requestId }) => requestId);
  const times = turns.map(({ startedAt }) => +startedAt).sort((a, b) => a - b);
  await tx.$executeRaw`
    SELECT FROM "Turn" WHERE "startedAt" BETWEEN ${new Date(times[0] ?? 0)} AND ${new Date(times.at(-1) ?? 0)}
      AND "requestId" IN (SELECT "requestId" FROM "Feedback" WHERE "requestId" = ANY(${ids})) FOR UPDATE`;
  await replaceLateMeasures(tx, additions, await readReported(tx, reported, turns));
}

class TakenByAnother extends Error {}

async function count(db: Database, counting: Counting) {
  const additions = new RollupAdditions();
  const at = new Date();
  const met = counting.turns.flatMap((turn) => {
    const measures = counting.measure(turn).filter(({ ratio }) => isMet(ratio));
    additions.countOwn(turn, +turn.startedAt, measures);
    return measures.map((measure) => ({ ...measure, turn, at }));
  });
  await db
    .$transaction(async (tx) => {
      if (!(await counting.claim(tx))) throw new TakenByAnother();
      await keepLateMeasures(tx, met);
      await countReported(tx, additions, counting);
      await addToRollups(tx, additions);
    })
    .catch((error) => {
      if (!(error instanceof TakenByAnother)) throw error;
    });
}

/** One slice for the definitions that are furthest behind. It stops where the next ones stand, and then they share a pass. */
async function countSlice(db: Database, project: string) {
  const waiting = await db.ratioDefinition.findMany({
    where: { project, countedFrom: { not: null } },
    orderBy: { countedFrom: 'desc' },
  });
  const until = waiting[0]?.countedFrom;
  if (!until) return false;
  const definitions = waiting.filter(({ countedFrom }) => countedFrom && +countedFrom === +until).map(definitionOf);
  const ahead = waiting[definitions.length]?.countedFrom;
  const uncounted = Prisma.sql`project = ${project} AND "startedAt" < ${until} AND "startedAt" >= ${ahead ?? new Date(0)}`;
  const from = (await startOfSlice(db, uncounted)) ?? ahead ?? null;
  const rules = db.caches.of(compiledRules).memo(JSON.stringify(definitions));
  const turns = from ? await readPastTurns(db, Prisma.sql`${uncounted} AND "startedAt" >= ${from}`, rules) : [];
  const where = { number: { in: definitions.map(({ number }) => number) }, countedFrom: until };
  const data = { countedFrom: from, counted: { increment: turns.length } };
  await count(db, {
    turns,
    claim: async (tx) => (await tx.ratioDefinition.updateMany({ where, data })).count === definitions.length,
    measure: ({ ruled, prompt, measuredTo }) =>
      rules.measure(ruled, prompt).filter(({ number }) => number > (measuredTo ?? 0)),
    reported: definitions.filter(({ event, score }) => event || score),
  });
  return true;
}

async function countUnmeasured(db: Database, project: string) {
  const waiting = await db.unmeasuredTurn.findMany({ where: { project }, take: SLICE_TURNS / 5 });
  if (waiting.length === 0) return false;
  const known = new Map(waiting.map(({ requestId, measuredTo }) => [requestId, measuredTo]));
  const where = { requestId: { in: [...known.keys()] } };
  const rules = compileRules(await readMeasuredDefinitions(db, project));
  await count(db, {
    turns: await readPastTurns(db, Prisma.sql`"requestId" = ANY(${where.requestId.in})`, rules),
    claim: async (tx) => (await tx.unmeasuredTurn.deleteMany({ where })).count === known.size,
    measure: ({ requestId, ruled, prompt, measuredTo }) =>
      rules
        .measure(ruled, prompt)
        .filter(({ number }) => number > (known.get(requestId) ?? 0) && number <= (measuredTo ?? 0)),
  });
  return true;
}

const projectsWithWork = (db: Database) => db.$queryRaw<{ project: string }[]>`
  SELECT project FROM "RatioDefinition" WHERE "countedFrom" IS NOT NULL UNION SELECT project FROM "UnmeasuredTurn"`;

export const countSomePastTurns = task({
  name: 'ratio-definitions.count-some',
  async run(project: string, db) {
    for (const until = Date.now() + STRETCH_MS; Date.now() < until; ) {
      const found = [await countUnmeasured(db, project), await countSlice(db, project)];
      if (!found.includes(true)) return;
    }
  },
});

const failedLately = () => new LRUCache<string, true>({ max: 1000, ttl: REST_MS });

/** A project whose count fails rests for a while, and holds up no other. */
export async function countStretch({ offload, instances, link, log }: Services, project: string) {
  const resting = instances.of(failedLately);
  if (resting.has(project)) return;
  await offload(countSomePastTurns, project).catch(async (error) => {
    resting.set(project, true);
    if (await link.isReachable()) log.error({ err: error, project }, 'Could not count past turns');
  });
}

/** Counts each stored turn, once, for the definitions that it was not measured by. */
export const countPastTurns = routine({
  name: 'ratio-definitions.count-past',
  everyMs: 250,
  async run(services) {
    const projects = await projectsWithWork(services.db);
    // One stretch a run, since a shutdown waits for it.
    const { project } = projects[Math.floor(Math.random() * projects.length)] ?? {};
    if (project) await countStretch(services, project);
  },
});
