import { type Database, Prisma } from '@/lib/adapters/database/client';
import { ERASED } from '@/lib/domain/corpus/row';
import { exchangeOf } from '@/lib/domain/judge/exchange';
import { findPin } from '@/lib/domain/release/changes';
import { isLanguageModel, judgeOf } from '@/lib/domain/sandbox/grade';
import { loadPrompt } from '@/lib/serving/bundles/versions';
import { task } from '@/lib/serving/platform/background';
import type { Platform } from '@/lib/serving/platform/services';

export type TurnKey = { requestId: string; startedAt: Date };

/** What decides who judges a turn. */
export type Served = Record<'environment' | 'prompt' | 'bundle' | 'model', string>;
export type ServedTurn = TurnKey & Served;
export const SERVED_COLUMNS = Prisma.raw('"requestId", "startedAt", environment, prompt, bundle, model');

/** The condition for turns in which the assistant said or did something. */
export const IS_JUDGEABLE = Prisma.sql`error IS NULL AND (reply <> '' OR tools IS NOT NULL) AND reply <> ${ERASED}`;

/**
 * Who judges a turn: the judge of its prompt's live release, so that a canary's two arms have the same one, and a new
 * model does not mark its own work. A turn that was passed through has only the model that served it.
 */
export function judgesOf(db: Database, project: string) {
  const known = new Map<string, Promise<string | undefined>>();
  async function read({ environment, prompt, bundle }: Served) {
    const find = (where: object) =>
      db.release.findFirst({ where: { project, environment, prompt, ...where }, select: { contents: true } });
    const release = (await find({ state: 'live' })) ?? (await find({ bundle }));
    const pin = release && findPin(release.contents, 'prompt', prompt);
    return pin ? judgeOf(await loadPrompt(db, project, pin.fingerprint)) : undefined;
  }
  return async (turn: Served) => {
    if (!turn.bundle) return turn.model.includes('/') && isLanguageModel(turn.model) ? turn.model : undefined;
    const key = JSON.stringify([turn.environment, turn.prompt, turn.bundle]);
    if (!known.has(key)) known.set(key, read(turn));
    return known.get(key);
  };
}
export type Judges = ReturnType<typeof judgesOf>;

/** Those that have a judge, each with it. */
export async function withJudges<Turn extends Served>(judges: Judges, turns: Turn[]) {
  const judged: (Turn & { judge: string })[] = [];
  for (const turn of turns) {
    const judge = await judges(turn);
    if (judge) judged.push({ ...turn, judge });
  }
  return judged;
}

export const isTurn = ({ requestId, startedAt }: TurnKey) =>
  Prisma.sql`"requestId" = ${requestId} AND "startedAt" = ${startedAt}`;

/** Parsing a larger trace here would hold up turns. */
const LARGE_TRACE_BYTES = 200_000;

/** `digest` tells whether the turn has since lost words to an erasure. */
export const readLargeExchange = task({
  name: 'judge.read-exchange',
  async run(key: TurnKey, db) {
    const [turn] = await db.$queryRaw<{ trace: string; digest: string }[]>`
      SELECT trace, md5(trace) AS digest FROM "Turn" WHERE ${isTurn(key)}`;
    return turn && { exchange: exchangeOf(JSON.parse(turn.trace)), digest: turn.digest };
  },
});

/** Nothing if the turn has expired or was erased. */
export async function readExchange({ db, offload }: Platform, { requestId, startedAt }: TurnKey) {
  const key = { requestId, startedAt };
  const [turn] = await db.$queryRaw<{ bytes: number }[]>`
    SELECT octet_length(trace) AS bytes FROM "Turn" WHERE ${isTurn(key)}`;
  return turn && (turn.bytes > LARGE_TRACE_BYTES ? offload(readLargeExchange, key) : readLargeExchange.run(key, db));
}
