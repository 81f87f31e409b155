import { setImmediate as yieldToTurns } from 'node:timers/promises';
import type { Bundle } from '@/lib/domain/bundle/bundle';
import type { Trace } from '@/lib/domain/conversation/turn';
import { countDrift } from '@/lib/domain/metrics/tally';
import { Problem } from '@/lib/domain/problem';
import { cosineDistance, driftOf, referencesFor } from '@/lib/domain/sandbox/drift';
import { loadBundle } from '@/lib/serving/bundles/load';
import { routine } from '@/lib/serving/platform/background';
import type { Services } from '@/lib/serving/platform/services';
import { countLate } from '@/lib/serving/recorder/rollups';
import { recentMinutes, repliesIn, SAMPLED_COLUMNS, type SampledTurn, type TrafficMinute } from './sample';

/** For each bundle. Embeddings cost money, so fewer turns get them. */
const PER_MINUTE = { lexical: 30, embeddings: 10 };
const MOST_EMBEDDED = 2000;

function referencesOf({ prompt, prompts, retrievers }: Bundle, { question, trace }: SampledTurn) {
  const routedTo = prompts.size > 1 && (JSON.parse(trace) as Trace).route?.at(-1);
  const { examples } = (routedTo && prompts.get(routedTo)) || prompt;
  const references = referencesFor(question, examples && retrievers.get(examples.corpus));
  return { references: references.filter((reference) => reference.trim()), model: examples?.embeddings };
}

/** The two measures have different scales, so a turn whose embeddings fail is not measured at all. */
async function measure({ ports }: Services, bundle: Bundle, turns: SampledTurn[]) {
  const compared = [];
  for (const turn of turns) {
    await yieldToTurns();
    const { references, model } = referencesOf(bundle, turn);
    compared.push({ ...turn, references, model, drift: model ? undefined : driftOf(turn.reply, references) });
  }
  for (const model of new Set(compared.flatMap(({ model }) => model ?? []))) {
    const some = compared.filter((turn) => turn.model === model && turn.references.length);
    const texts = [...new Set(some.flatMap(({ reply, references }) => [reply, ...references]))];
    if (!some[0]) continue;
    const request = {
      project: some[0].project,
      model,
      texts: texts.map((text) => text.slice(0, MOST_EMBEDDED).toWellFormed()),
    };
    const vectors = await ports.models.embed(request).catch((error) => {
      if (!(error instanceof Problem)) throw error;
    });
    const vectorOf = (text: string) => vectors?.[texts.indexOf(text)] ?? [];
    if (vectors)
      for (const turn of some)
        turn.drift = Math.min(
          ...turn.references.map((reference) => cosineDistance(vectorOf(turn.reply), vectorOf(reference))),
        );
  }
  return new Map(compared.map(({ requestId, drift }) => [requestId, drift]));
}

async function sampleMinute(services: Services, minute: TrafficMinute) {
  const { db } = services;
  const bundle = await loadBundle(services, minute.project, minute.bundle);
  const examples = [...bundle.prompts.values()].flatMap(({ examples }) => examples ?? []);
  const wanted = PER_MINUTE[examples.some(({ embeddings }) => embeddings) ? 'embeddings' : 'lexical'] - minute.sampled;
  if (examples.length === 0 || wanted <= 0) return;
  const turns = await db.$queryRaw<SampledTurn[]>`
    SELECT ${SAMPLED_COLUMNS} FROM "Turn" WHERE ${repliesIn(minute)} AND sampled IS NULL LIMIT ${wanted}`;
  if (turns.length === 0) return;
  const drifts = await measure(services, bundle, turns);

  await db.$transaction(async (tx) => {
    // Another replica may have measured the same turns meanwhile.
    const stored = await tx.$queryRaw<{ requestId: string }[]>`
      UPDATE "Turn" SET sampled = true, drift = (${JSON.stringify(Object.fromEntries(drifts))}::jsonb ->> "requestId")::float8
      WHERE "requestId" = ANY(${[...drifts.keys()]}) AND ${repliesIn(minute)} AND sampled IS NULL RETURNING "requestId"`;
    const ours = turns.filter((turn) => stored.some(({ requestId }) => requestId === turn.requestId));
    await countLate(tx, ours, (tally, { requestId, question }) => countDrift(tally, question, drifts.get(requestId)));
  });
}

export const sampleDrift = routine({
  name: 'ratios.drift',
  everyMs: 3000,
  async run(services) {
    for (const { id } of await services.db.project.findMany({ select: { id: true } }))
      for (const minute of await recentMinutes(services.db, id))
        if (minute.sampled < Math.min(minute.turns, PER_MINUTE.lexical))
          await sampleMinute(services, minute).catch((error) =>
            services.log.warn({ err: error, bundle: minute.bundle }, 'Could not measure drift'),
          );
  },
});
