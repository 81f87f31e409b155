import { z } from 'zod';
import type { Database } from '@/lib/adapters/database/client';
import { audit } from '@/lib/control/base/audit/audit';
import { operation } from '@/lib/control/base/operation';
import { BaseState, lockSettings, refuseStale } from '@/lib/control/base/stale';
import type { Trace } from '@/lib/domain/conversation/turn';
import { countGrade } from '@/lib/domain/metrics/tally';
import { type Budget, spend, usedToday } from '@/lib/domain/ratio/budget';
import { judgeOf } from '@/lib/domain/sandbox/grade';
import { loadBundle } from '@/lib/serving/bundles/load';
import { routine } from '@/lib/serving/platform/background';
import type { Services } from '@/lib/serving/platform/services';
import { countLate } from '@/lib/serving/recorder/rollups';
import { gradeReply } from './grade';
import { recentMinutes, repliesIn, SAMPLED_COLUMNS, type SampledTurn, type TrafficMinute } from './sample';

const AT_ONCE = 8;

/** Takes a turn and pays for it together, so that replicas share one budget. */
const claim = (db: Database, minute: TrafficMinute) =>
  db.$transaction(async (tx) => {
    const { project } = minute;
    const [budget] = await tx.$queryRaw<Budget[]>`SELECT * FROM "JudgeBudget" WHERE project = ${project} FOR UPDATE`;
    const spent = budget && spend(budget, Date.now());
    if (!spent) return;
    const [turn] = await tx.$queryRaw<SampledTurn[]>`
      SELECT ${SAMPLED_COLUMNS} FROM "Turn" WHERE ${repliesIn(minute)} AND grade IS NULL LIMIT 1`;
    if (!turn) return;
    await tx.turn.updateMany({
      where: { requestId: turn.requestId, startedAt: turn.startedAt },
      data: { grade: 'null' },
    });
    await tx.judgeBudget.update({ where: { project }, data: spent });
    return turn;
  });

async function judge(services: Services, turn: SampledTurn) {
  const { project, requestId, startedAt } = turn;
  const bundle = await loadBundle(services, project, turn.bundle);
  const { grade } = await gradeReply(services.ports.models, { project, bundle }, JSON.parse(turn.trace) as Trace);
  if (!grade) return;
  // The search for unsupported claims reads the start of this text.
  const text = JSON.stringify({ unsupported: grade.unsupported, quality: grade.quality, reason: grade.reason });
  await services.db.$transaction(async (tx) => {
    // A turn that was erased meanwhile has no trace left to quote.
    const { count } = await tx.turn.updateMany({
      where: { requestId, startedAt, trace: turn.trace },
      data: { grade: text },
    });
    if (count) await countLate(tx, [turn], (tally) => countGrade(tally, grade));
  });
}

/** Bundles take turns in a random order, so that a busy prompt does not use up the budget. */
async function drawTurns(services: Services, project: string) {
  const open: TrafficMinute[] = [];
  for (const minute of await recentMinutes(services.db, project))
    if (judgeOf((await loadBundle(services, project, minute.bundle)).prompt))
      open.splice(Math.floor(Math.random() * (open.length + 1)), 0, minute);
  const turns: SampledTurn[] = [];
  for (let minute = open.shift(); minute && turns.length < AT_ONCE; minute = open.shift()) {
    const turn = await claim(services.db, minute);
    if (!turn) continue;
    turns.push(turn);
    open.push(minute);
  }
  return turns;
}

export const judgeSample = routine({
  name: 'ratios.judge',
  everyMs: 3000,
  async run(services) {
    for (const budget of await services.db.judgeBudget.findMany())
      if (spend(budget, Date.now()))
        await Promise.all((await drawTurns(services, budget.project)).map((turn) => judge(services, turn)));
  },
});

const PerDay = z
  .int()
  .min(0)
  .max(100_000)
  .describe('The most turns that are graded in a UTC day. 0 turns the judge off.');
const JudgeView = z.object({ perDay: PerDay, usedToday: z.int() });
const viewOf = (budget: Budget | null) => ({
  perDay: budget?.perDay ?? 0,
  usedToday: budget ? usedToday(budget, Date.now()) : 0,
});

export const getJudge = operation({
  name: 'judge.get',
  summary: "The model judge's budget",
  route: 'GET /judge',
  permission: 'project:read',
  input: z.object({}),
  output: JudgeView,
  handler: async (_, { db, project }) => viewOf(await db.judgeBudget.findUnique({ where: { project } })),
});

export const setJudge = operation({
  name: 'judge.set',
  summary: 'Set how many turns a day the model judge may grade',
  route: 'PUT /judge',
  permission: 'model:operate',
  input: z.object({ perDay: PerDay, base: BaseState }),
  output: JudgeView,
  handler: ({ perDay, base }, context) =>
    context.db.$transaction(async (tx) => {
      const where = { project: context.project };
      await lockSettings(tx, context.project);
      const before = viewOf(await tx.judgeBudget.findUnique({ where }));
      refuseStale(base, { perDay: before.perDay });
      const saved = await tx.judgeBudget.upsert({ where, create: { ...where, perDay }, update: { perDay, dueAt: 0 } });
      await audit(tx, context, {
        action: 'judge.changed',
        subject: `project:${context.project}`,
        before: { perDay: before.perDay },
        after: { perDay },
      });
      return viewOf(saved);
    }),
});
