import { Prisma, type Transaction } from '@/lib/adapters/database/client';
import { isChangedByGuards } from '@/lib/domain/judge/exchange';
import { MINUTE_MS } from '@/lib/domain/time';
import { storable } from '@/lib/serving/recorder/batch';
import { replaceLateMeasures, type StoredTurn } from '@/lib/serving/recorder/late-measures';
import { addToRollups, DIMENSIONS, RollupAdditions } from '@/lib/serving/recorder/rollups';
import { askJudge, type JudgeAnswer } from './ask';
import { payNow } from './budget';
import type { Round } from './round';
import { isTurn, readExchange, type TurnKey } from './turns';

export const MOST_TRIES = 3;
const RETRY_MS = MINUTE_MS / 2;

/** One call: a turn, its judge, and the numbers of the definitions to ask about. */
export type Asked = TurnKey & { judge: string; numbers: number[] };

/**
 * Notes that a turn is to be judged, and gives the numbers for which that is new. A live one is asked at once, and the
 * others wait. The turn is held meanwhile, so that its customer's id is not written after an erasure.
 */
export async function addJudgements(
  db: Transaction,
  turn: Asked & { follow?: { canary: string; until: Date } },
  origin: 'live' | 'past' | 'label',
) {
  const added = await db.$queryRaw<{ number: number }[]>`
    INSERT INTO "Judgement" AS old (number, model, origin, "dueAt", canary, "followUntil",
      "requestId", "startedAt", project, environment, prompt, bundle, "user", conversation)
    SELECT number, ${turn.judge}, ${origin}, ${origin === 'live' ? null : new Date()}::timestamptz,
      ${turn.follow?.canary ?? null}::text, ${turn.follow?.until ?? null}::timestamptz, turn.*
    FROM unnest(${turn.numbers}::int[]) AS number, (
      SELECT "requestId", "startedAt", project, environment, prompt, bundle, "user", conversation
      FROM "Turn" WHERE ${isTurn(turn)} FOR KEY SHARE) AS turn
    ON CONFLICT (number, "requestId", model) DO UPDATE
    SET origin = excluded.origin, met = NULL, tries = 0, "dueAt" = excluded."dueAt", canary = excluded.canary, "followUntil" = excluded."followUntil"
    WHERE old.origin = 'label' AND excluded.origin <> 'label'
    RETURNING number`;
  return added.map(({ number }) => number);
}

const rowsOf = ({ requestId, judge, numbers }: Asked) => ({ requestId, model: judge, number: { in: numbers } });

async function store(tx: Transaction, asked: Asked, digest: string, { verdicts, problem }: JudgeAnswer) {
  const [turn] = await tx.$queryRaw<(StoredTurn & { isIntact: boolean })[]>`
    SELECT "requestId", "startedAt", project, ${Prisma.raw(DIMENSIONS.join(', '))}, md5(trace) = ${digest} AS "isIntact"
    FROM "Turn" WHERE ${isTurn(asked)} FOR UPDATE`;
  if (!turn) return;
  const at = new Date();
  const counted = [];
  for (const { number, origin, tries } of await tx.judgement.findMany({ where: rowsOf(asked) })) {
    const verdict = verdicts.find((one) => one.number === number);
    const reason = verdict?.reason ?? (problem && JSON.stringify(problem.details));
    const willRetry = problem && origin !== 'live' && tries < MOST_TRIES;
    await tx.judgement.updateMany({
      where: { ...rowsOf(asked), number },
      data: {
        met: verdict && verdict.ratio.count > 0,
        failure: verdict ? null : (problem?.code ?? 'unreadable'),
        // It may quote words that an erasure has since taken out of the turn.
        reason: turn.isIntact && reason ? storable(reason) : null,
        askedAt: at,
        dueAt: willRetry ? new Date(+at + RETRY_MS) : null,
      },
    });
    if (verdict && origin !== 'label') counted.push({ ...verdict, turn, at });
  }
  const additions = new RollupAdditions();
  await replaceLateMeasures(tx, additions, counted);
  await addToRollups(tx, additions);
}

/** Asks about a turn whose first call is paid for, and stores what comes of it. */
export async function judgeTurn({ services, project, definitions, backoff, signal }: Round, asked: Asked) {
  const { db, ports } = services;
  const read = await readExchange(services, asked);
  if (!read) return void (await db.judgement.updateMany({ where: rowsOf(asked), data: { dueAt: null } }));
  if (isChangedByGuards(read.exchange) && !(await payNow(db, project))) return;
  const some = definitions.filter(({ number }) => asked.numbers.includes(number));
  const answer = await askJudge(
    ports.models,
    { project, model: asked.judge, definitions: some, signal },
    read.exchange,
  );
  if (signal.aborted) return;
  backoff.noteResult(asked.judge, answer.verdicts.length > 0);
  await db.$transaction((tx) => store(tx, asked, read.digest, answer));
}
