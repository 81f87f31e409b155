import { setTimeout as sleep } from 'node:timers/promises';
import type { Bundle } from '@/lib/domain/bundle/bundle';
import type { Wording } from '@/lib/domain/wording';
import type { Services } from '@/lib/serving/platform/services';
import { embeddingsOf } from '@/lib/serving/retrieval/retrievers';
import type { WorkSlice } from './resumable';

const POLL_MS = 500;
const GREETING = 'Hello';

/** Each corpus of a bundle that is matched by meaning, with its model. */
const meaningsIn = ({ ports }: Services, project: string, { prompts, retrievers }: Bundle) =>
  [...prompts.values()]
    .flatMap(({ examples, knowledge }) => [examples, knowledge])
    .flatMap((wanted) => {
      const [model, retriever] = [wanted?.embeddings, wanted && retrievers.get(wanted.corpus)];
      if (!model || !retriever) return [];
      const embed = (texts: string[]) => ports.models.embed({ project, model, texts });
      return { meaning: embeddingsOf(retriever, model), embedder: { model, embed } };
    });

/** Until then rows match by words, which is not what customers will get. False if the slice ended first. */
export async function awaitEmbeddings(services: Services, project: string, bundles: Bundle[], { each }: WorkSlice) {
  for (const { meaning, embedder } of bundles.flatMap((bundle) => meaningsIn(services, project, bundle)))
    while (await meaning.isComing(GREETING, embedder)) if (!(await each([POLL_MS], 1, sleep))) return false;
  return true;
}

/** Why a bundle's rows match by words alone, where they do. */
export async function embeddingNotes(services: Services, project: string, bundle: Bundle): Promise<Wording[]> {
  const statuses = await Promise.all(
    meaningsIn(services, project, bundle).map(({ meaning, embedder }) => meaning.statusOf(GREETING, embedder)),
  );
  return statuses.flatMap(({ state, note }) =>
    state === 'failed' && note
      ? { en: `Rows were matched by words alone. ${note.en}`, zh: `语料只按字面匹配。${note.zh}` }
      : [],
  );
}
