import { Prisma } from '@/lib/adapters/database/client';
import { ofPrompts } from '@/lib/control/core/ratios/of-prompts';
import { drawPairs, drawTurns, type Stream } from '@/lib/domain/judge/draw';
import { callsAllowed, type Spend, spend } from '@/lib/domain/ratio/budget';
import { appliesTo } from '@/lib/domain/ratio-definitions/catalog';
import { judgeOf } from '@/lib/domain/sandbox/grade';
import { loadBundle } from '@/lib/serving/bundles/load';
import { AHEAD, type ProjectBudget, payFor } from './budget';
import { awaitsGrade, gradeTurn, takeToGrade } from './grades';
import { AT_ONCE, type Round } from './round';
import { IS_JUDGEABLE, withJudges } from './turns';
import { type Asked, addJudgements, judgeTurn } from './verdicts';
import {
  type Canaries,
  type CanaryTurn,
  isUndrawn,
  readCanaries,
  readFollowing,
  readWaiting,
  type WaitingTurn,
} from './waiting';

/** A round spends only a part of what is saved up, or the first turns of a rush would get it all. */
const ROUNDS_TO_SPEND = 4;

/** Pays for a call and takes its turn. It gives the call, unless the budget or another replica says no. */
type Claim = (pay: Spend) => Promise<(() => Promise<void>) | undefined>;

function claimOf(round: Round, turn: Parameters<typeof addJudgements>[1]): Claim {
  const { services, project, backoff } = round;
  return async (pay) => {
    if (!backoff.allows(turn.judge)) return;
    return payFor(services.db, project, pay, async (tx) => {
      const numbers = await addJudgements(tx, turn, 'live');
      if (numbers.length === 0) return;
      backoff.noteCall(turn.judge);
      return () => judgeTurn(round, { ...turn, numbers });
    });
  };
}

/** Those that have a judge and a sentence. Turns from before a definition are in its sample of the past. */
async function toAsk<Turn extends CanaryTurn>(round: Round, turns: Turn[]): Promise<(Turn & Asked)[]> {
  return (await withJudges(round.judges, turns)).flatMap((turn) => {
    const numbers = round.definitions
      .filter(
        (one) => appliesTo(one, turn.prompt) && one.createdAt <= turn.startedAt && (turn.canary || !one.retiredAt),
      )
      .map(({ number }) => number);
    return numbers.length && turn.startedAt <= round.readAt && round.backoff.allows(turn.judge)
      ? { ...turn, numbers }
      : [];
  });
}

function streamsOf<Turn extends WaitingTurn>(turns: Turn[], claim: (turn: Turn) => Claim, canaries?: Canaries) {
  const streams = new Map<string, Stream<Claim>>();
  for (const turn of turns) {
    const { environment, prompt, canary: id, arm, size } = turn;
    const key = JSON.stringify([environment, prompt, id, arm]);
    const stream = streams.get(key) ?? { turns: [], size, canary: id && canaries?.has(id) ? { id, arm } : undefined };
    streams.set(key, stream);
    stream.turns.push(claim(turn));
  }
  return [...streams.values()];
}

/**
 * A canary compares conversations, and its arms are sampled at different rates. So a conversation is drawn by its first
 * turn, and then judged whole. Otherwise the arm with more of its turns judged would seem the worse.
 */
async function verdictStreams(round: Round, canaries: Canaries) {
  const { services, project, definitions } = round;
  if (definitions.length === 0) return [];
  const wanted = definitions.map(
    ({ prompts, createdAt }) => Prisma.sql`(${ofPrompts(prompts)} AND "startedAt" >= ${createdAt})`,
  );
  const waits = Prisma.sql`${IS_JUDGEABLE} AND (${Prisma.join(wanted, ' OR ')}) AND ${isUndrawn(project)}`;
  const turns = (await toAsk(round, await readWaiting(services.db, project, waits, canaries))).flatMap((turn) => {
    const { canary, openedAt, startedAt } = turn;
    const until = new Date(+(openedAt ?? 0) + (canaries.get(canary ?? '') ?? 0));
    if (!canary || !openedAt || startedAt > until) return turn;
    return +openedAt === +startedAt ? { ...turn, follow: { canary, until } } : [];
  });
  return streamsOf(turns, (turn) => claimOf(round, turn), canaries);
}

async function gradeStreams({ services, project }: Round) {
  const { db } = services;
  const turns = [];
  for (const turn of await readWaiting(db, project, awaitsGrade()))
    if (judgeOf((await loadBundle(services, project, turn.bundle)).prompt)) turns.push(turn);
  return streamsOf(turns, (key) => async (pay) => {
    const turn = await payFor(db, project, pay, (tx) => takeToGrade(tx, key));
    return turn && (() => gradeTurn(services, turn));
  });
}

/** Draws among the latest turns, for verdicts and for grades, and gives the calls that it has paid for. */
export async function drawLive(round: Round, budget: ProjectBudget) {
  const { services, project, definitions } = round;
  const calls: (() => Promise<void>)[] = [];
  async function take(claims: Claim[], pay: Spend) {
    for (const claim of claims) {
      const call = await claim(pay);
      if (call) calls.push(call);
    }
  }

  const canaries: Canaries = definitions.length ? await readCanaries(services.db, project) : new Map();
  if (canaries.size) {
    const following = await toAsk(round, await readFollowing(services.db, project, 2 * AT_ONCE));
    await take(
      following.map((turn) => claimOf(round, turn)),
      AHEAD.now,
    );
    // Begun conversations come first, or none would be judged whole in time.
    if (calls.length === 2 * AT_ONCE) return calls;
  }

  const saved = callsAllowed(budget, Date.now(), spend, AT_ONCE * ROUNDS_TO_SPEND);
  const pairs = canaries.size && callsAllowed(budget, Date.now(), AHEAD.canary, AT_ONCE) >> 1;
  if (!saved && !pairs) return calls;
  const streams = await verdictStreams(round, canaries);
  await take(drawPairs(streams, pairs), AHEAD.canary);
  if (saved && !budget.ratiosOnly) streams.push(...(await gradeStreams(round)));
  const count = Math.min(saved, Math.max(2, Math.ceil(saved / ROUNDS_TO_SPEND)));
  const drawn = drawTurns(streams, count, Math.random);
  await take(drawn.slice(0, count), spend);
  // The second of a pair does not wait for the next call to be due.
  await take(drawn.slice(count), AHEAD.now);
  return calls;
}
