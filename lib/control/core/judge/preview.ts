import { z } from 'zod';
import { requirePermission } from '@/lib/control/base/access/authorize';
import { type Context, operation } from '@/lib/control/base/operation';
import { amongLatestTurns } from '@/lib/control/core/ratios/latest-turns';
import { Problem } from '@/lib/domain/problem';
import { RatioSettings } from '@/lib/domain/ratio-definitions/definition';
import { askJudge } from './ask';
import { payNow, requireBudget } from './budget';
import { IS_JUDGEABLE, judgesOf, SERVED_COLUMNS, type ServedTurn, withJudges } from './turns';
import { ShownTurn, withExchanges } from './views';

const TURNS = { judged: 8, among: 200 };
const RATE = { atOnce: 10, everyMs: 30_000 };
const TIMEOUT_MS = 60_000;

/** The limit is the project's, on every replica. */
async function admit({ db, project }: Context) {
  const now = Date.now();
  const admitted = await db.$executeRaw`
    INSERT INTO "JudgeUse" AS old (project, "previewAt") VALUES (${project}, ${now + RATE.everyMs})
    ON CONFLICT (project) DO UPDATE SET "previewAt" = greatest(old."previewAt", ${now}) + ${RATE.everyMs}
    WHERE old."previewAt" <= ${now + (RATE.atOnce - 1) * RATE.everyMs}`;
  if (admitted) return;
  const seconds = RATE.everyMs / 1000;
  throw new Problem(429, 'too_many_previews', {
    cause: { en: 'Many sentences have been tried in a short time.', zh: '短时间内试用的次数太多了。' },
    fix: { en: `Try again in ${seconds} seconds.`, zh: `请 ${seconds} 秒后再试。` },
    retryAfterSeconds: seconds,
  });
}

const noBudget = (isOff: boolean) =>
  new Problem(409, isOff ? 'judge_off' : 'judge_budget_spent', {
    cause: isOff
      ? { en: 'The judge is off: its budget is 0.', zh: '评审模型已关闭：每日上限为 0。' }
      : { en: "The judge has used all of today's budget.", zh: '评审模型今日的调用次数已用完。' },
    fix: {
      en: 'An engineer or an admin can raise it under Ratios, Attribution.',
      zh: '工程师或管理员可以在“比率 > 归因”中调高。',
    },
  });

const noModel = () =>
  new Problem(409, 'no_judge', {
    cause: {
      en: 'The practice model answered these turns, and it cannot judge.',
      zh: '这些对话由练习模型回答，而练习模型不能评审。',
    },
    fix: { en: 'Release the prompt with a real model.', zh: '请为提示词换用真实的模型并发布。' },
  });

export const previewSentence = operation({
  name: 'judge.preview',
  summary: 'Try a sentence on a few recent turns. Nothing is saved, and the calls count towards the budget.',
  route: 'POST /judge/previews',
  permission: 'release:run',
  input: z.object({ judge: RatioSettings.shape.judge.unwrap(), prompts: RatioSettings.shape.prompts }),
  output: z.object({
    items: z.array(
      ShownTurn.extend({
        model: z.string(),
        judged: z.boolean().nullable().describe('None if the call failed, or its answer could not be read'),
        reason: z.string().nullable(),
      }),
    ),
  }),
  async handler({ judge, prompts }, context) {
    const { db, project, actor, ports } = context;
    requirePermission(actor, 'conversation:read');
    await ports.recorder.flush?.();
    const chosen = await amongLatestTurns(db, { project, environment: actor.key?.environment, prompts });
    // By a hash, so that a reworded sentence meets much the same turns.
    const latest = await db.$queryRaw<ServedTurn[]>`
      SELECT * FROM (
        SELECT ${SERVED_COLUMNS} FROM "Turn" WHERE ${chosen} AND ${IS_JUDGEABLE}
        ORDER BY "startedAt" DESC LIMIT ${TURNS.among}
      ) AS latest ORDER BY md5("requestId")`;
    if (latest.length === 0) return { items: [] };
    const judgeable = await withJudges(judgesOf(db, project), latest);
    if (judgeable.length === 0) throw noModel();
    const { perDay } = await requireBudget(db, project);
    if (perDay === 0) throw noBudget(true);
    await admit(context);

    const paid = [];
    for (const turn of await withExchanges(context, judgeable.slice(0, TURNS.judged)))
      if (await payNow(db, project)) paid.push(turn);
    if (paid.length === 0) throw noBudget(false);
    const asking = { project, definitions: [{ number: 0, judge }] };
    const items = await Promise.all(
      paid.map(async ({ replyBeforeGuards: _, refused: __, judge: model, ...turn }) => {
        const signal = AbortSignal.timeout(TIMEOUT_MS);
        const {
          verdicts: [verdict],
          problem,
        } = await askJudge(ports.models, { ...asking, model, signal }, turn);
        return {
          ...turn,
          model,
          problem,
          judged: verdict ? verdict.ratio.count > 0 : null,
          reason: verdict?.reason ?? null,
        };
      }),
    );
    if (items.every(({ problem }) => problem)) throw items[0]?.problem;
    return { items: items.sort((a, b) => Number(b.judged ?? -1) - Number(a.judged ?? -1)) };
  },
});
