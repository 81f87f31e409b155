import { z } from 'zod';
import { type Context, operation } from '@/lib/control/base/operation';
import { Moment } from '@/lib/control/base/paging';
import { rowChangesBetween } from '@/lib/control/core/bundles/compare-pages';
import { findPromptRevision } from '@/lib/control/core/prompts/revision-operations';
import { RowId } from '@/lib/domain/corpus/edits';
import { servedAt } from '@/lib/domain/lineage/periods';
import { notFound, Problem } from '@/lib/domain/problem';
import { findPin, Pin } from '@/lib/domain/release/changes';
import { Instant } from '@/lib/domain/scalars';
import { findCorpus } from '@/lib/serving/corpora/rows';
import { chosenEnvironment, InEnvironment } from './fields';
import { PeriodView, readPeriods } from './periods';

const AsDate = Instant.transform((text) => new Date(text));

const When = InEnvironment.extend({
  prompt: z.string().optional(),
  at: AsDate.optional().describe('By default, now'),
  requestId: z.string().optional().describe('A reply, instead of a prompt and a time'),
});

async function placeOf({ db, project, ports }: Context, { requestId, prompt, environment, at }: z.output<typeof When>) {
  if (requestId) {
    await ports.recorder.flush?.();
    const select = { prompt: true, environment: true, startedAt: true, release: true };
    const turn = await db.turn.findFirst({ where: { project, requestId }, select });
    if (!turn) throw notFound({ en: 'turn', zh: '对话轮次' }, requestId);
    return { prompt: turn.prompt, environment: turn.environment, at: turn.startedAt, release: turn.release };
  }
  if (!prompt)
    throw new Problem(422, 'invalid_input', {
      cause: { en: 'Name a "prompt" or a "requestId".', zh: '请指定“prompt”或“requestId”。' },
    });
  await findPromptRevision(db, project, { prompt });
  return { prompt, environment, at: at ?? new Date(), release: undefined };
}

export const getMoment = operation({
  name: 'lineage.moment',
  summary: 'What served a prompt at a time, or what served one reply. The release has its diff, report and signatures.',
  route: 'GET /moment',
  permission: 'project:read',
  input: When,
  output: z.object({
    prompt: z.string(),
    environment: z.string(),
    at: Moment,
    release: z.string().nullable().describe('The one that served the reply, or else the one that was live'),
    served: z.array(PeriodView.extend({ contents: z.array(Pin) })).describe('Live, then any canary, with their shares'),
    periods: z.array(PeriodView).describe('All that has ever served this prompt here, in order'),
  }),
  async handler(input, context) {
    const { prompt, at, release, ...place } = await placeOf(context, input);
    const environment = await chosenEnvironment(context, place.environment);
    const periods = await readPeriods(context.db, context.project, { prompt, environment });
    const served = servedAt(periods, at);
    return { prompt, environment, at, release: (release ?? served[0]?.release) || null, served, periods };
  },
});

const TURNS_SEARCHED = 10_000;
const MOST_TURNS = 20;

type Use = { requestId: string; startedAt: Date; prompt: string; environment: string };

export const getRowServed = operation({
  name: 'lineage.row',
  summary: 'Where and when a row was in a bundle that served, and the latest turns in which the model was shown it',
  route: 'GET /corpora/{id}/rows/{row}/served',
  permission: 'project:read',
  input: z.object({ id: z.string(), row: RowId, before: AsDate.optional().describe('Search the turns before this') }),
  output: z.object({
    periods: z.array(PeriodView.extend({ revision: z.int(), isCurrent: z.boolean().describe('As the row reads now') })),
    turns: z.array(z.object({ requestId: z.string(), startedAt: Moment, prompt: z.string(), environment: z.string() })),
    before: Moment.nullable().describe('Set while there are earlier turns to search'),
  }),
  async handler({ id, row, before = new Date(Date.now() + 1) }, { db, project, actor, ports }) {
    const corpus = await findCorpus(db, project, id);
    const changes: { number: number; exists: boolean }[] = [];
    const range = { from: 0, to: corpus.revision };
    for await (const { revision, after } of rowChangesBetween(db, { project, corpus: id }, new Set([row]), range))
      changes.push({ number: revision.number, exists: Boolean(after) });
    if (!changes.length) throw notFound({ en: 'row', zh: '行' }, row);

    const pinning = { environment: actor.key?.environment, contents: { array_contains: [{ kind: 'corpus', id }] } };
    // Cases are pinned, but no customer meets them.
    const found = corpus.kind === 'cases' ? [] : await readPeriods(db, project, pinning);
    const periods = found.reverse().flatMap((period) => {
      const revision = findPin(period.contents, 'corpus', id)?.revision ?? 0;
      const change = changes.find(({ number }) => number <= revision);
      return change?.exists ? [{ ...period, revision, isCurrent: change === changes[0] }] : [];
    });
    if (!periods.length) return { periods, turns: [], before: null };

    await ports.recorder.flush?.();
    const mark = JSON.stringify({ corpus: id, row }).slice(0, -1);
    // The last turn searched comes too, to say where the search ended.
    const searched = await db.$queryRaw<(Use & { shown: boolean; place: bigint })[]>`
      SELECT * FROM (
        SELECT "requestId", "startedAt", prompt, environment, strpos(trace, ${mark}) > 0 AS shown,
          row_number() OVER (ORDER BY "startedAt" DESC) AS place
        FROM "Turn" WHERE project = ${project} AND "startedAt" < ${before} AND "startedAt" >= ${periods.at(-1)?.from}
          AND prompt = ANY(${periods.map(({ prompt }) => prompt)}) AND release = ANY(${periods.map(({ release }) => release)})
        ORDER BY "startedAt" DESC LIMIT ${TURNS_SEARCHED}
      ) recent WHERE shown OR place = ${TURNS_SEARCHED} LIMIT ${MOST_TURNS}`;
    const last = searched.at(-1);
    const isCut = last && (searched.length === MOST_TURNS || Number(last.place) === TURNS_SEARCHED);
    return { periods, turns: searched.filter(({ shown }) => shown), before: isCut ? last.startedAt : null };
  },
});
