import { z } from 'zod';
import { type Database, Prisma } from '@/lib/adapters/database/client';
import { operation } from '@/lib/control/base/operation';
import { Moment } from '@/lib/control/base/paging';
import { readFigures } from '@/lib/control/core/ratios/figures';
import { Minutes, readSelection, SelectionInput } from '@/lib/control/core/ratios/selection';
import { type Deployment, deploymentOf } from '@/lib/control/core/releases/store';
import { may } from '@/lib/domain/access/permissions';
import { describeFinding } from '@/lib/domain/behaviour';
import { STATES } from '@/lib/domain/release/state';
import { MINUTE_MS } from '@/lib/domain/time';
import type { Wording } from '@/lib/domain/wording';
import { task } from '@/lib/serving/platform/background';
import type { Platform } from '@/lib/serving/platform/services';
import { compareOnce } from './cache';
import { bySide } from './compare';
import { withLikeQuestions } from './like-questions';
import { drawTurns, stampOfTurns } from './sample';
import { BehaviourChanges } from './schema';
import { compareTurns, latestBundle, readReplies, type TurnReply } from './turns';
import { viewComparison } from './view';

const WEEK_MINUTES = 7 * 1440;
const MOST_RELEASES = 20;
/** A fallback model always answers now and then. A model counts as changed when its share moves by this much. */
const MODEL_SHIFT = 0.1;

/** The period of `minutes` that ends at `to`, and the one before it. */
type Periods = Deployment & { to: number; minutes: number; mayQuoteTurns: boolean };

/** The moment so many periods before the end. No turn is older than 1970. */
const before = ({ to, minutes }: Periods, periods: number) => new Date(Math.max(0, to - periods * minutes * MINUTE_MS));

const turnsBetween = ({ project, prompt }: Deployment, from: Date, to: Date) =>
  Prisma.sql`project = ${project} AND prompt = ${prompt} AND "startedAt" >= ${from} AND "startedAt" < ${to}`;

async function samplePeriod(db: Database, deployment: Deployment, from: Date, to: Date) {
  const unindexed = Prisma.sql`environment = ${deployment.environment}`;
  const [drawn = []] = await drawTurns(db, { indexed: turnsBetween(deployment, from, to), unindexed }, [() => true]);
  return readReplies(db, drawn);
}

function changedModels(turns: Record<'live' | 'candidate', TurnReply[]>) {
  const answered = bySide((side) => turns[side].flatMap(({ model }) => model || []));
  if (!answered.live.length || !answered.candidate.length) return [];
  return [...new Set([...answered.live, ...answered.candidate])]
    .map((model) => ({
      model,
      ...bySide((side) => answered[side].filter((one) => one === model).length / answered[side].length),
    }))
    .filter(({ live, candidate }) => Math.abs(candidate - live) >= MODEL_SHIFT);
}

export const comparePeriodReplies = task({
  name: 'behaviour.periods',
  async run(periods: Periods, db) {
    const [from, middle, to] = [before(periods, 2), before(periods, 1), before(periods, 0)];
    const turns = {
      live: await samplePeriod(db, periods, from, middle),
      candidate: await samplePeriod(db, periods, middle, to),
    };
    const { replies, questions } = withLikeQuestions(turns);
    const bundles = bySide((side) => latestBundle(turns[side]));
    const comparison = await compareTurns(db, replies, { ...periods, bundles });
    return { ...comparison, from, middle, to, questions, models: changedModels(turns) };
  },
});

/** Without `to` it ends now, and an answer of the last minutes will do while the turns are much the same. */
async function comparePeriods(platform: Platform, given: Omit<Periods, 'to'> & { to?: number }) {
  const periods = { ...given, to: given.to ?? Date.now() + 1 };
  const stampOf = (back: number) =>
    stampOfTurns(platform.db, given.project, turnsBetween(given, before(periods, back), before(periods, back - 1)));
  return compareOnce(platform, comparePeriodReplies, periods, [given, await stampOf(2), await stampOf(1)]);
}

/** A prompt's week against the week before, in sentences that quote nothing and so may go into a chat message. */
export async function describeWeek(platform: Platform, week: Deployment & { to?: number }): Promise<Wording[]> {
  const periods = { ...deploymentOf(week), to: week.to, minutes: WEEK_MINUTES, mayQuoteTurns: false };
  const { found, withheld, questions } = await comparePeriods(platform, periods);
  const sentences = found.map(({ finding }) => describeFinding(finding));
  if (withheld)
    sentences.push({
      en: `${withheld} ${withheld === 1 ? 'change' : 'changes'} of wording can be read in the panel.`,
      zh: `有 ${withheld} 处措辞变化，可在面板中查看。`,
    });
  if (sentences.length && questions === 'different')
    sentences.push({
      en: 'Customers also asked other things, which may be the cause.',
      zh: '客户问的内容也变了，这可能就是原因。',
    });
  return sentences;
}

function releasesBetween(db: Database, deployment: Deployment, from: Date, to: Date) {
  const within = { gte: from, lt: to };
  return db.release.findMany({
    where: {
      ...deploymentOf(deployment),
      startedAt: { not: null },
      OR: [{ startedAt: within }, { liveAt: within }, { endedAt: within, state: { not: 'superseded' } }],
    },
    orderBy: { number: 'desc' },
    take: MOST_RELEASES,
  });
}

export const getPeriodChanges = operation({
  name: 'behaviour.periods',
  summary: "How a prompt's real replies differ from those of the period before. Phrases need conversation:read.",
  route: 'GET /behaviour-changes',
  permission: 'project:read',
  input: SelectionInput.pick({ to: true }).extend({
    prompt: z.string().describe('A saved prompt, or an observed one'),
    environment: z.string().optional().describe("By default, the prompt's busiest"),
    minutes: Minutes.default(WEEK_MINUTES).describe('The length of each period'),
  }),
  output: BehaviourChanges.extend({
    environment: z.string(),
    from: Moment.describe('The start of the earlier period, which is "live"'),
    middle: Moment.describe('The start of the later one, which is "candidate"'),
    to: Moment,
    questions: z
      .enum(['alike', 'evened', 'different'])
      .describe('Whether customers asked alike, did so once some turns were left out, or still did not'),
    releases: z
      .array(z.object({ id: z.string(), number: z.int(), state: z.enum(STATES) }))
      .describe('Those that started, went live or were taken back in either period, newest first'),
    models: z
      .array(z.object({ model: z.string(), live: z.number(), candidate: z.number() }))
      .describe("Those whose share of the replies moved, with each period's share"),
  }),
  async handler(input, context) {
    const { db, project, actor } = context;
    const { prompt, minutes, to } = input;
    const selection = await readSelection(context, input);
    const busy = selection.environment ? [] : await readFigures(db, selection, ['environment']);
    const environment = selection.environment ?? busy.sort((a, b) => b.turns - a.turns)[0]?.environment ?? 'production';
    const deployment = { project, environment, prompt };
    const mayQuoteTurns = may(actor, 'conversation:read');
    const comparison = await comparePeriods(context, { ...deployment, to, minutes, mayQuoteTurns });
    const releases = await releasesBetween(db, deployment, comparison.from, comparison.to);
    return viewComparison(context, prompt, { ...comparison, environment, releases });
  },
});
