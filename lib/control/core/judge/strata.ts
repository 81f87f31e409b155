import { type Database, Prisma } from '@/lib/adapters/database/client';
import type { Context } from '@/lib/control/base/operation';
import { ofPrompts } from '@/lib/control/core/ratios/of-prompts';
import type { Stratum } from '@/lib/domain/judge/strata';
import { notFound, Problem } from '@/lib/domain/problem';
import { floorTo } from '@/lib/domain/ratio/rollups';
import type { RatioDefinition } from '@/lib/domain/ratio-definitions/definition';
import { DAY_MS } from '@/lib/domain/time';
import { readDefinitions } from '@/lib/serving/ratios/definitions';
import type { Served } from './turns';

const MOST_VERDICTS = 10_000;
const CELL_MINUTES = 360;
const WITHOUT_VERDICTS_MS = 7 * DAY_MS;

export async function findJudged({ db, project }: Context, id: string) {
  const definition = (await readDefinitions(db, project)).find((one) => one.id === id);
  if (!definition) throw notFound({ en: 'ratio', zh: '比率' }, id);
  if (definition.judge) return { ...definition, judge: definition.judge };
  throw new Problem(422, 'not_judged', {
    cause: { en: `No model judges the ratio "${id}".`, zh: `比率“${id}”不是由模型判断的。` },
  });
}

export type Arm = Omit<Served, 'model'>;
export const keyOfArm = ({ environment, prompt, bundle }: Arm) => JSON.stringify([environment, prompt, bundle]);

/** `model` is the judge. `given` counts its turns that the queue has drawn, answered or not. */
export type ArmStratum = Stratum & Served & { given: number; latest: Date };

/** The condition for the verdicts on turns that were drawn at random, and are still stored. */
export const isSampled = (number: number) =>
  Prisma.sql`verdict.number = ${number} AND verdict.met IS NOT NULL AND origin IN ('live', 'past')`;

type Cell = Served & { start: Date };
type VerdictCell = Cell &
  Record<'count' | 'yes' | 'no' | 'held', number> & { judged: boolean; first: Date; latest: Date };

const readVerdictCells = (db: Database, number: number, where: Prisma.Sql) => db.$queryRaw<VerdictCell[]>`
  SELECT environment, prompt, bundle, model, verdict.met AS judged, count(*)::int AS count,
    date_bin(${CELL_MINUTES}::int * interval '1 minute', verdict."startedAt", 'epoch') AS start,
    min(verdict."startedAt") AS first, max(verdict."startedAt") AS latest,
    count(*) FILTER (WHERE label.met)::int AS yes, count(*) FILTER (WHERE NOT label.met)::int AS no,
    count(*) FILTER (WHERE label.met IS NULL AND "heldUntil" > ${new Date()})::int AS held
  FROM (
    SELECT * FROM "Judgement" AS verdict WHERE ${isSampled(number)} AND ${where} ORDER BY "startedAt" DESC LIMIT ${MOST_VERDICTS}
  ) AS verdict LEFT JOIN "Label" AS label ON label.number = ${number} AND label."requestId" = verdict."requestId" AND drawn
  GROUP BY 1, 2, 3, 4, 5, 7`;

function sumByCell<One extends Cell>(cells: One[], countOf: (cell: One) => number) {
  const keyOf = (cell: Cell) => keyOfArm(cell) + +cell.start;
  const sums = new Map<string, number>();
  for (const cell of cells) sums.set(keyOf(cell), (sums.get(keyOf(cell)) ?? 0) + countOf(cell));
  return (cell: Cell) => sums.get(keyOf(cell)) ?? 0;
}

/**
 * A definition's latest verdicts with their labels, and the traffic since the first of them. Arms and hours are sampled
 * at different rates, so a verdict stands for its share of its arm's turns in the same six hours.
 */
export async function readStrata({ db, project, actor }: Context, { number, prompts }: RatioDefinition) {
  const where = actor.key ? Prisma.sql`environment = ${actor.key.environment}` : Prisma.sql`true`;
  const cells = await readVerdictCells(db, number, where);
  const first = cells.reduce((least, cell) => Math.min(least, +cell.first), Infinity);
  const since = new Date(cells.length ? first : Date.now() - WITHOUT_VERDICTS_MS);
  const traffic = await db.$queryRaw<(Cell & { turns: number })[]>`
    SELECT environment, prompt, bundle, model, start, sum(tally[1]) AS turns FROM "Rollup"
    WHERE project = ${project} AND minutes = ${CELL_MINUTES} AND start >= ${new Date(floorTo(+since, CELL_MINUTES))}
      AND ${ofPrompts(prompts)} AND ${where} GROUP BY 1, 2, 3, 4, 5 ORDER BY start DESC`;
  const turnsIn = sumByCell(traffic, ({ turns }) => turns);
  const verdictsIn = sumByCell(cells, ({ count }) => count);

  const strata = new Map<string, ArmStratum>();
  for (const cell of cells) {
    const { environment, prompt, bundle, model, judged, count, yes, no, held, latest } = cell;
    const key = JSON.stringify([keyOfArm(cell), model, judged]);
    const empty = { environment, prompt, bundle, model, judged, latest, verdicts: [], labels: [], given: 0 };
    const stratum: ArmStratum = strata.get(key) ?? empty;
    strata.set(key, stratum);
    stratum.verdicts.push({ count, weight: Math.max(1, turnsIn(cell) / verdictsIn(cell)) });
    stratum.labels.push(...Array(yes).fill(true), ...Array(no).fill(false));
    stratum.given += yes + no + held;
    if (latest > stratum.latest) stratum.latest = latest;
  }
  return { strata: [...strata.values()], traffic, since };
}
