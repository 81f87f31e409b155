import { z } from 'zod';
import { select } from '@/lib/adapters/database/client';
import { requireEnvironment } from '@/lib/control/base/access/authorize';
import { audit } from '@/lib/control/base/audit/audit';
import { type Context, operation } from '@/lib/control/base/operation';
import { notFound, Problem } from '@/lib/domain/problem';
import { appliesTo } from '@/lib/domain/ratio-definitions/catalog';
import { readDefinitions } from '@/lib/serving/ratios/definitions';
import { heldUntil } from './queue';
import { findJudged } from './strata';
import { LAST_LABELS } from './trust';
import { IS_JUDGEABLE, judgesOf, SERVED_COLUMNS, type ServedTurn } from './turns';
import { addJudgements } from './verdicts';
import { AgreementView, readAgreements, ShownTurn, withExchanges } from './views';

const MOST_DISAGREEMENTS = 50;

async function findTurn(context: Context, requestId: string) {
  const { db, project, ports } = context;
  await ports.recorder.flush?.();
  const [turn] = await db.$queryRaw<(ServedTurn & { isJudgeable: boolean })[]>`
    SELECT ${SERVED_COLUMNS}, ${IS_JUDGEABLE} AS "isJudgeable" FROM "Turn" WHERE project = ${project} AND "requestId" = ${requestId}`;
  if (!turn) throw notFound({ en: 'turn', zh: '对话轮次' }, requestId);
  await requireEnvironment(context, turn.environment);
  return turn;
}

const REWORDED = {
  cause: {
    en: 'Somebody has changed this ratio, so your label is not saved.',
    zh: '有人修改了这个比率，本次标注没有保存。',
  },
  fix: { en: 'Read its sentence again, and go on.', zh: '请重新阅读它的描述，再继续标注。' },
};
const NOT_COUNTED = {
  cause: {
    en: 'This ratio does not count that turn: it has no reply, or is of another prompt.',
    zh: '这个比率不统计该轮对话：它没有回复，或属于其他提示词。',
  },
};

export const setLabel = operation({
  name: 'judge.label',
  summary:
    "Say whether a ratio's sentence is true of a turn. A turn that the queue did not draw only measures agreement.",
  route: 'PUT /judge/ratios/{id}/labels/{requestId}',
  permission: 'turn:label',
  input: z.object({
    id: z.string(),
    requestId: z.string(),
    answer: z
      .enum(['yes', 'no', 'skip', 'none'])
      .describe('"skip" leaves it to a colleague, and "none" takes an answer back'),
    number: z.int().optional().describe("The definition's, as you read it. If it has changed since: 409."),
  }),
  output: z.object({ agreement: AgreementView }),
  async handler({ id, requestId, answer, number: read }, context) {
    const { db, project, actor } = context;
    const definition = await findJudged(context, id);
    const { number } = definition;
    if (read !== undefined && read !== number) throw new Problem(409, 'ratio_changed', REWORDED);
    const turn = await findTurn(context, requestId);
    if (!turn.isJudgeable || !appliesTo(definition, turn.prompt)) throw new Problem(422, 'not_counted', NOT_COUNTED);
    const judge = await judgesOf(db, project)(turn);

    await db.$transaction(async (tx) => {
      // A turn that was picked may have no verdict to compare the label with.
      if (judge) await addJudgements(tx, { ...turn, judge, numbers: [number] }, 'label');
      const [key, mine] = [
        { number, requestId },
        { userId: actor.userId, at: new Date() },
      ];
      const picked = { ...key, ...mine, project, ratio: id, startedAt: turn.startedAt, drawn: false, skippedBy: [] };
      await tx.label.createMany({ data: picked, skipDuplicates: true });
      const [old] = await tx.$queryRaw<[{ met: boolean | null; userId: string; skippedBy: string[] }]>`
        SELECT met, "userId", "skippedBy" FROM "Label" WHERE number = ${number} AND "requestId" = ${requestId} FOR UPDATE`;
      const met = { yes: true, no: false, skip: null, none: null }[answer];
      // A colleague has had it since, and one who gives no answer must not undo theirs.
      if (met === null && old.userId !== actor.userId) return;
      const isSkipped = answer === 'skip';
      const skippedBy = old.skippedBy.filter((user) => user !== actor.userId).concat(isSkipped ? actor.userId : []);
      await tx.label.updateMany({
        where: key,
        data: { ...mine, met, skippedBy, heldUntil: isSkipped ? new Date(0) : heldUntil() },
      });
      if (old.met === null || old.met === met) return;
      const change = { before: { met: old.met }, after: { requestId, met } };
      await audit(tx, context, { action: 'ratio.labelled', subject: `ratio:${id}`, ...change });
    });
    return { agreement: (await readAgreements(context, definition)).usual };
  },
});

const Opinions = z.object({
  judged: z.boolean().nullable().describe("The judge's verdict"),
  reason: z.string().nullable(),
  label: z.boolean().nullable().describe('What a person says'),
});

const Disagreement = ShownTurn.extend({
  ...Opinions.shape,
  isCarried: z.boolean().describe('The label was given for an earlier wording'),
});

export const listDisagreements = operation({
  name: 'judge.disagreements',
  summary: 'The latest turns on which the judge and a person differ',
  route: 'GET /judge/ratios/{id}/disagreements',
  permission: 'conversation:read',
  input: z.object({ id: z.string() }),
  output: z.object({ items: z.array(Disagreement) }),
  async handler({ id }, context) {
    const { db, project, actor } = context;
    const { number } = await findJudged(context, id);
    const turns = await select<z.infer<typeof Opinions> & ServedTurn & { isCarried: boolean }>(
      db,
      `SELECT label."requestId", label."startedAt", prompt, verdict.met AS judged, reason, label.met AS label, label.number <> $3 AS "isCarried"
      FROM (${LAST_LABELS}) AS label, LATERAL (
        SELECT * FROM "Judgement" WHERE number = $3 AND "requestId" = label."requestId" AND met IS NOT NULL
        ORDER BY "askedAt" DESC LIMIT 1) AS verdict
      WHERE verdict.met <> label.met AND origin <> 'kept' AND environment = coalesce($4, environment)
      ORDER BY label.at DESC LIMIT ${MOST_DISAGREEMENTS}`,
      project,
      id,
      number,
      actor.key?.environment ?? null,
    );
    return { items: await withExchanges(context, turns) };
  },
});

export const listTurnVerdicts = operation({
  name: 'judge.turn',
  summary: 'What the judge and people say of one turn, for each judged ratio that counts it',
  route: 'GET /judge/turns/{requestId}',
  permission: 'conversation:read',
  input: z.object({ requestId: z.string() }),
  output: z.object({
    items: z.array(Opinions.extend({ id: z.string(), number: z.int(), sentence: z.string() })),
    turn: ShownTurn.optional(),
  }),
  async handler({ requestId }, context) {
    const { db, project } = context;
    const turn = await findTurn(context, requestId);
    const { prompt, isJudgeable } = turn;
    const judged = (await readDefinitions(db, project)).filter(
      (one) => isJudgeable && one.judge && appliesTo(one, prompt),
    );
    const where = { requestId, number: { in: judged.map(({ number }) => number) }, met: { not: null } };
    const verdicts = await db.judgement.findMany({ where, orderBy: { askedAt: 'desc' } });
    const labels = await db.label.findMany({ where });
    const items = judged.map(({ id, number, judge: sentence = '' }) => {
      const { met = null, reason = null } = verdicts.find((one) => one.number === number) ?? {};
      return {
        id,
        number,
        sentence,
        judged: met,
        reason,
        label: labels.find((one) => one.number === number)?.met ?? null,
      };
    });
    return { items, turn: (await withExchanges(context, [turn]))[0] };
  },
});
