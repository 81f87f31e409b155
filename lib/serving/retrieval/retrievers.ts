import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Database } from '@/lib/adapters/database/client';
import { applyEdits, type Edits } from '@/lib/domain/corpus/edits';
import { isKept, type Row } from '@/lib/domain/corpus/row';
import { fingerprint as fingerprintOf } from '@/lib/domain/fingerprint';
import { matchHybrid } from '@/lib/domain/retrieval/hybrid';
import { rank } from '@/lib/domain/retrieval/rank';
import { createRetriever, type Embedder, type Match, type Retriever } from '@/lib/domain/retrieval/retriever';
import { buildIndex, matchWords } from '@/lib/domain/retrieval/words';
import { readRevisionRows, readRows } from '../corpora/rows';
import { task } from '../platform/background';
import type { Platform } from '../platform/services';
import { CorpusEmbeddings } from './corpus-embeddings';
import { readSavedRows } from './saved-rows';

/** A corpus version. An editor's view of it has the row ids of one revision, and perhaps unsaved edits. */
type Source = {
  project: string;
  fingerprint: string;
  draft?: { corpus: string; revision: number; edits?: Edits };
  /** Its copy in the snapshot, to read instead of the database. */
  file?: string;
};

/** A corpus this small is indexed in a few milliseconds, and a worker thread takes a second to start. */
const SMALL = { rows: 300, characters: 30_000 };
const isSmall = (rows: Row[]) => rows.length <= SMALL.rows && JSON.stringify(rows).length <= SMALL.characters;
/** By now a small corpus has been read. */
const HEAD_START_MS = 100;

async function readSource(db: Database, { project, fingerprint, draft, file }: Source) {
  if (file) return readSavedRows(file);
  if (!draft) return readRows(db, project, fingerprint);
  const saved = await readRevisionRows(db, project, draft.corpus, draft.revision);
  return draft.edits ? applyEdits(saved, draft.edits) : saved;
}

export const indexCorpus = task({
  name: 'retrieval.index',
  run: async (source: Source, db) => buildIndex(await readSource(db, source)),
});

async function build(platform: Platform, source: Source) {
  const reading = readSource(platform.db, source);
  const early = await Promise.race([reading, sleep(HEAD_START_MS)]);
  // Each thread reads the rows itself: copying them over in one piece would stall this one.
  const indexing = early && isSmall(early) ? buildIndex(early) : platform.offload(indexCorpus, source);
  const [rows, index] = await Promise.all([reading, indexing]);
  const byModel = new Map<string, CorpusEmbeddings>();
  function embeddingsBy(model: string) {
    const { project, fingerprint } = source;
    const embeddings = byModel.get(model) ?? new CorpusEmbeddings(platform, { project, fingerprint, model });
    byModel.set(model, embeddings);
    return embeddings;
  }
  async function hybrid(query: string, top: number, embedder: Embedder, onWordsAlone?: () => void) {
    const isOutOfReach = platform.link.degraded && !byModel.has(embedder.model);
    const embedded = isOutOfReach ? undefined : await embeddingsBy(embedder.model).of(query, embedder);
    if (query && (!embedded || embedded.embedding.length !== embedded.entries.mean.length)) onWordsAlone?.();
    const byWords = matchWords(index, query, top);
    return rank(rows, embedded ? matchHybrid(byWords, embedded.entries, query, embedded.embedding) : byWords, top);
  }
  const { search } = createRetriever(rows, index);
  // A row may be erased while this version is served, and is then passed over.
  const erased = () => platform.erasures.known.rowsOf(source.project, source.fingerprint);
  const kept = (matches: Match[], top: number) => matches.filter(({ row }) => isKept(row, erased())).slice(0, top);
  return {
    search: (query: string, top: number) => kept(search(query, top + erased().length), top),
    hybrid: async (query: string, top: number, embedder: Embedder, onWordsAlone?: () => void) =>
      kept(await hybrid(query, top + erased().length, embedder, onWordsAlone), top),
    embeddingsBy,
    rows,
  };
}

type Built = Awaited<ReturnType<typeof build>>;

/** Bundles hold on to the retrievers that they serve, so these only save building one twice. */
function cached(mostRows: number) {
  const retrieverCache = () =>
    new LRUCache<string, Built, { platform: Platform; source: Source }>({
      maxSize: mostRows,
      sizeCalculation: ({ rows }) => Math.min(mostRows, rows.length + 1000),
      ttl: 10 * 60_000,
      ttlAutopurge: true,
      updateAgeOnGet: true,
      ignoreFetchAbort: true,
      fetchMethod: (_key, _stale, { context }) => build(context.platform, context.source),
    });
  return (platform: Platform, source: Source) => {
    // An erasure rewrites old revisions, which an editor may still search.
    const key = fingerprintOf('index', JSON.stringify([source, source.draft && platform.erasures.known.latest]));
    return platform.instances.of(retrieverCache).forceFetch(key, { context: { platform, source } });
  };
}

const loadServed = cached(300_000);
export const loadDraftRetriever = cached(120_000);

/** The retriever of a corpus version, built once, off the event loop. `file` is its copy in the snapshot. */
export const loadRetriever = (
  platform: Platform,
  project: string,
  version: string,
  file?: string,
): Promise<Retriever> => loadServed(platform, { project, fingerprint: version, file });

/** What stands behind a retriever that was loaded here. */
export const rowsOfRetriever = (retriever: Retriever) => (retriever as Built).rows;
export const embeddingsOf = (retriever: Retriever, model: string) => (retriever as Built).embeddingsBy(model);
