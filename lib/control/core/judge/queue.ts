import { z } from 'zod';
import { type Context, operation } from '@/lib/control/base/operation';
import { nextStratum, sizeOf } from '@/lib/domain/judge/strata';
import type { RatioDefinition } from '@/lib/domain/ratio-definitions/definition';
import { DAY_MS, MINUTE_MS } from '@/lib/domain/time';
import { type ArmStratum, findJudged, isSampled, readStrata } from './strata';
import type { TurnKey } from './turns';
import { ShownTurn, withExchanges } from './views';

const HOLD_MS = 10 * MINUTE_MS;
const MOST_HELD = 5;

export const heldUntil = () => new Date(Date.now() + HOLD_MS);

type Drawn = TurnKey & { prompt: string };

/** A stratum's claim grows with the root of its size. Both arms of a running canary come first, and arms that have gone quiet last. */
async function withPriorities({ db, project }: Context, strata: ArmStratum[]) {
  const canaries = await db.release.findMany({
    where: { project, state: 'canary' },
    select: { environment: true, prompt: true, startedAt: true },
  });
  const largest = Math.max(...strata.map(sizeOf));
  const latest = Math.max(...strata.map((stratum) => +stratum.latest));
  return strata.map((stratum) => {
    const isInCanary = canaries.some(
      ({ environment, prompt, startedAt }) =>
        environment === stratum.environment && prompt === stratum.prompt && +stratum.latest >= +(startedAt ?? 0),
    );
    const isQuiet = +stratum.latest < latest - DAY_MS;
    return {
      ...stratum,
      priority: isInCanary ? 2 * Math.sqrt(largest) : Math.sqrt(sizeOf(stratum)) / (isQuiet ? 4 : 1),
    };
  });
}

/**
 * Draws one of a stratum's turns that nobody holds, or nothing if there is none. It is `isMine` unless a colleague was
 * quicker, or somebody had picked and labelled it: that label now counts as drawn, or picking would skew what is left.
 */
async function drawFrom(context: Context, { id, number }: RatioDefinition, stratum: ArmStratum, since: Date) {
  const { db, project, actor } = context;
  const { environment, prompt, bundle, model, judged } = stratum;
  const now = new Date();
  const [turn] = await db.$queryRaw<(Drawn & { isMine: boolean })[]>`
    WITH chosen AS (
      SELECT verdict."requestId", verdict."startedAt", prompt FROM "Judgement" AS verdict
      LEFT JOIN "Label" AS label ON label.number = ${number} AND label."requestId" = verdict."requestId"
      WHERE ${isSampled(number)} AND verdict."startedAt" >= ${since} AND environment = ${environment} AND prompt = ${prompt}
        AND bundle = ${bundle} AND model = ${model} AND verdict.met = ${judged}
        AND (drawn IS NOT true OR (label.met IS NULL AND "heldUntil" <= ${now} AND ${actor.userId} <> ALL("skippedBy")))
      ORDER BY random() LIMIT 1
    ), held AS (
      INSERT INTO "Label" AS old (number, "requestId", project, ratio, "startedAt", drawn, "userId", at, "heldUntil", "skippedBy")
      SELECT ${number}, "requestId", ${project}, ${id}, "startedAt", true, ${actor.userId}, ${now}, ${heldUntil()}, '{}' FROM chosen
      ON CONFLICT (number, "requestId") DO UPDATE SET drawn = true, "heldUntil" = excluded."heldUntil",
        "userId" = CASE WHEN old.met IS NULL THEN excluded."userId" ELSE old."userId" END
      WHERE NOT old.drawn OR (old.met IS NULL AND old."heldUntil" <= ${now})
      RETURNING met
    ) SELECT *, EXISTS (SELECT FROM held WHERE met IS NULL) AS "isMine" FROM chosen`;
  return turn;
}

/** What a reload or a closed tab left with this person. */
const resume = ({ db, actor }: Context, number: number, shown: string[], count: number) => db.$queryRaw<Drawn[]>`
  UPDATE "Label" AS label SET "heldUntil" = ${heldUntil()} FROM (
    SELECT "requestId", prompt FROM "Label" JOIN "Turn" USING ("requestId", "startedAt")
    WHERE number = ${number} AND drawn AND met IS NULL AND "userId" = ${actor.userId} AND "heldUntil" > ${new Date()}
      AND "requestId" <> ALL(${shown}::text[]) ORDER BY at LIMIT ${count}
  ) AS mine WHERE number = ${number} AND label."requestId" = mine."requestId" RETURNING label."requestId", "startedAt", prompt`;

export const drawToLabel = operation({
  name: 'judge.draw',
  summary: "Turns to label, drawn at random and without the judge's verdict. They are yours for ten minutes.",
  route: 'POST /judge/ratios/{id}/queue',
  permission: 'turn:label',
  input: z.object({
    id: z.string(),
    count: z.int().min(1).max(MOST_HELD).default(1),
    except: z.array(z.string().max(100)).max(100).default([]).describe('Turns that you already have before you'),
  }),
  output: z.object({ number: z.int(), sentence: z.string(), items: z.array(ShownTurn) }),
  async handler({ id, count, except }, context) {
    const definition = await findJudged(context, id);
    const { number, judge: sentence } = definition;
    const items = await withExchanges(context, await resume(context, number, except, count));
    const { strata, since } = await readStrata(context, definition);
    let open = await withPriorities(context, strata);
    while (items.length < count) {
      const stratum = nextStratum(open, Math.random);
      if (!stratum) break;
      const turn = await drawFrom(context, definition, stratum, since);
      if (turn) stratum.given++;
      else open = open.filter((other) => other !== stratum);
      if (turn?.isMine) items.push(...(await withExchanges(context, [turn])));
    }
    return { number, sentence, items };
  },
});
