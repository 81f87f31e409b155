import { z } from 'zod';
import { Prisma } from '@/lib/adapters/database/client';
import { environmentFilter } from '@/lib/control/base/access/authorize';
import { operation } from '@/lib/control/base/operation';
import { Moment } from '@/lib/control/base/paging';
import { amongLatestTurns } from '@/lib/control/core/ratios/latest-turns';
import { WordList } from '@/lib/domain/detectors';
import { worded } from '@/lib/domain/parse';
import { compileCondition } from '@/lib/domain/prompt/languages/condition';
import { isMet, Ratio } from '@/lib/domain/ratio/ratio';
import { RatioSettings } from '@/lib/domain/ratio-definitions/definition';
import { compileRules, scopeOfReply } from '@/lib/domain/ratio-definitions/rules';
import { sum } from '@/lib/domain/statistics/averages';
import { task } from '@/lib/serving/platform/background';
import { type PastTurn, readPastTurns, readReported, startOfSlice } from './stored-turns';

const MOST_SLICES = 5;
const MOST_SHOWN = 20;
const EXCERPT = { before: 100, length: 400 };

const Preview = z.object({
  turns: z.int().describe('How many of the latest turns were read'),
  since: Moment.nullable().describe('When the oldest of them began'),
  ratio: Ratio,
  items: z
    .array(
      z.object({
        requestId: z.string(),
        startedAt: Moment,
        prompt: z.string(),
        question: z.string(),
        reply: z.string(),
        isBeforeGuards: z.boolean().describe('A guard changed the reply, which matched only as it is shown here'),
      }),
    )
    .describe(`The latest ${MOST_SHOWN} that match. Long texts are cut around the first word found.`),
  error: z.string().optional().describe('Why the rule could be worked out on none of the turns'),
});

function excerptOf(text: string, words?: WordList) {
  const found = text.length > EXCERPT.length ? (words?.find(text)[0]?.start ?? 0) : 0;
  const start = Math.max(0, found - EXCERPT.before);
  const end = start + EXCERPT.length;
  return `${start ? '…' : ''}${text.slice(start, end).toWellFormed()}${end < text.length ? '…' : ''}`;
}

/** Such as a field that no turn has. */
function errorOf(when: string, turns: PastTurn[]) {
  const condition = compileCondition(when);
  const evaluate = ({ ruled }: PastTurn) => condition.evaluate(scopeOfReply(ruled)).error;
  return turns[0] && turns.every(evaluate) ? evaluate(turns[0]) : undefined;
}

type Asked = { project: string; environment?: string; settings: RatioSettings };

export const matchRecentTurns = task({
  name: 'ratio-definitions.preview',
  async run({ project, environment, settings }: Asked, db): Promise<z.input<typeof Preview>> {
    const definition = { ...settings, id: '', number: 0 };
    const rules = compileRules([definition]);
    const chosen = await amongLatestTurns(db, { project, environment, prompts: settings.prompts });
    const turns: PastTurn[] = [];
    let since: Date | null = null;
    for (let slice = 0; slice < MOST_SLICES; slice++) {
      const older: Prisma.Sql = since ? Prisma.sql`${chosen} AND "startedAt" < ${since}` : chosen;
      const start = await startOfSlice(db, older);
      if (!start) break;
      turns.push(...(await readPastTurns(db, Prisma.sql`${older} AND "startedAt" >= ${start}`, rules)));
      since = start;
    }
    turns.sort((a, b) => +b.startedAt - +a.startedAt);

    const measured = [
      ...turns.flatMap((turn) => rules.measure(turn.ruled, turn.prompt).map(({ ratio }) => ({ turn, ratio }))),
      ...(await readReported(db, [definition], turns)),
    ];
    const total = (part: keyof Ratio) => sum(measured.map(({ ratio }) => ratio[part]));
    const words = settings.words && new WordList(settings.words);
    const matches = measured.filter(({ ratio }) => settings.score || isMet(ratio));
    return {
      turns: turns.length,
      since,
      ratio: { count: total('count'), total: total('total'), countBeforeGuards: total('countBeforeGuards') },
      items: matches.slice(0, MOST_SHOWN).map(({ turn: { requestId, startedAt, prompt, ruled }, ratio }) => {
        const isBeforeGuards = ratio.count < ratio.countBeforeGuards;
        const reply = (isBeforeGuards && ruled.replyBeforeGuards) || ruled.reply;
        const texts = { question: excerptOf(ruled.question, words), reply: excerptOf(reply, words) };
        return { requestId, startedAt, prompt, isBeforeGuards, ...texts };
      }),
      error:
        settings.when &&
        errorOf(
          settings.when,
          measured.map(({ turn }) => turn),
        ),
    };
  },
});

export const previewDefinition = operation({
  name: 'ratio-definitions.preview',
  summary: 'The latest turns that a definition would count. Nothing is saved.',
  route: 'POST /ratio-previews',
  permission: 'conversation:read',
  input: RatioSettings.refine(
    ({ judge }) => !judge,
    worded({
      en: 'A judged ratio is tried with POST /judge/previews.',
      zh: '由模型判断的比率请用 POST /judge/previews 试用。',
    }),
  ),
  output: Preview,
  async handler(settings, context) {
    const environment = await environmentFilter(context);
    await context.ports.recorder.flush?.();
    return context.offload(matchRecentTurns, { project: context.project, environment, settings });
  },
});
