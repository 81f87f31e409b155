import { LRUCache } from 'lru-cache';
import type { Database } from '@/lib/adapters/database/client';
import { applyEdits, type Edits } from '@/lib/domain/corpus/edits';
import { fingerprint as fingerprintOf } from '@/lib/domain/fingerprint';
import { addMeaning } from '@/lib/domain/retrieval/meaning';
import { rank } from '@/lib/domain/retrieval/rank';
import { createRetriever, type Embedder, type Retriever } from '@/lib/domain/retrieval/retriever';
import { buildIndex, matchWords } from '@/lib/domain/retrieval/words';
import { task } from '../background';
import { readRevisionRows, readRows } from '../corpora/rows';
import type { Core } from '../services';
import { Meaning } from './meaning';

/** A corpus version. An editor's view of it has the row ids of one revision, and perhaps unsaved edits. */
type Source = { project: string; fingerprint: string; draft?: { corpus: string; revision: number; edits?: Edits } };

async function readSource(db: Database, { project, fingerprint, draft }: Source) {
  if (!draft) return readRows(db, project, fingerprint);
  const saved = await readRevisionRows(db, project, draft.corpus, draft.revision);
  return draft.edits ? applyEdits(saved, draft.edits) : saved;
}

export const indexCorpus = task({
  name: 'retrieval.index',
  run: async (source: Source, db) => buildIndex(await readSource(db, source)),
});

async function build(core: Core, source: Source) {
  // Each thread reads the rows itself: copying them over in one piece would stall this one.
  const [rows, index] = await Promise.all([readSource(core.db, source), core.offload(indexCorpus, source)]);
  const meanings = new Map<string, Meaning>();
  function meaningBy(model: string) {
    const meaning =
      meanings.get(model) ?? new Meaning(core, { project: source.project, fingerprint: source.fingerprint, model });
    meanings.set(model, meaning);
    return meaning;
  }
  async function hybrid(query: string, top: number, embedder: Embedder) {
    const meant = await meaningBy(embedder.model).of(query, embedder);
    const byWords = matchWords(index, query, top);
    return rank(rows, meant ? addMeaning(byWords, meant.vectors, meant.embedding) : byWords, top);
  }
  return { ...createRetriever(rows, index), hybrid, meaningBy, rows };
}

/** Bundles hold on to the retrievers that they serve, so these only save building one twice. */
function cached(mostRows: number) {
  const cache = new LRUCache<string, Awaited<ReturnType<typeof build>>, { core: Core; source: Source }>({
    maxSize: mostRows,
    sizeCalculation: ({ rows }) => Math.min(mostRows, rows.length + 1000),
    ttl: 10 * 60_000,
    ttlAutopurge: true,
    updateAgeOnGet: true,
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context }) => build(context.core, context.source),
  });
  return (core: Core, source: Source) =>
    cache.forceFetch(fingerprintOf('index', JSON.stringify(source)), { context: { core, source } });
}

const loadServed = cached(300_000);
export const loadDraftRetriever = cached(120_000);

/** The retriever of a corpus version, built once, off the event loop. */
export const loadRetriever = (core: Core, project: string, fingerprint: string): Promise<Retriever> =>
  loadServed(core, { project, fingerprint });
