import { LRUCache } from 'lru-cache';
import { databaseUnavailable } from '@/lib/adapters/database/link';
import type { Bundle, Lock } from '@/lib/domain/bundle/bundle';
import { isKept } from '@/lib/domain/corpus/row';
import type { PromptDocument } from '@/lib/domain/prompt/compile';
import { asServed, splitOrder } from '@/lib/domain/prompt/property-order';
import { readRows } from '../corpora/rows';
import { task } from '../platform/background';
import type { Platform } from '../platform/services';
import { readSavedRows } from '../retrieval/saved-rows';
import { readSavedBundle, savedCorpusFile } from './snapshot';
import { loadDocument } from './versions';

/** The snapshot's documents and corpus files, by fingerprint. */
type Saved = { documents: Map<string, PromptDocument | undefined>; files: Map<string, string> };
/** The ids of each corpus version's erased rows, and the number that the whole project has. */
type Erased = { ids: Map<string, string[]>; count: number };
type Wanted = { project: string; fingerprint: string; lock: Lock; searched: string[]; erased: Erased; saved?: Saved };

async function readEach<Value>(pins: [string, string][], read: (fingerprint: string) => Promise<Value>) {
  const found: [string, Value][] = [];
  for (const [id, fingerprint] of pins) found.push([id, await read(fingerprint)]);
  return Object.fromEntries(found);
}

export const writeBundleJson = task({
  name: 'serving.bundleJson',
  async run({ project, fingerprint, lock, searched, erased, saved }: Wanted, db) {
    const documents = await readEach(
      Object.entries(lock.prompts),
      async (version) => saved?.documents.get(version) ?? loadDocument(db, project, version),
    );
    // The order stands beside the documents, which then hold only what a prompt file may.
    const parts = Object.entries(documents).map(([id, document]) => ({ id, ...splitOrder(document) }));
    const prompts = Object.fromEntries(parts.map(({ id, content, order }) => [id, asServed(content, order)]));
    const property_order = Object.fromEntries(parts.map(({ id, order }) => [id, order ?? null]));
    const corpora = await readEach(
      Object.entries(lock.corpora).filter(([id]) => searched.includes(id)),
      async (version) => {
        const file = saved?.files.get(version);
        const rows = await (file ? readSavedRows(file) : readRows(db, project, version));
        return { fingerprint: version, rows: rows.filter((row) => isKept(row, erased.ids.get(version) ?? [])) };
      },
    );
    const body = {
      bundle: fingerprint,
      fingerprint,
      lock,
      prompt: prompts[lock.prompt],
      prompts,
      property_order,
      corpora,
      erasedRows: erased.count || undefined,
    };
    return new TextEncoder().encode(JSON.stringify(body));
  },
});

async function findSaved(platform: Platform, { project, fingerprint, lock }: Wanted): Promise<Saved> {
  const { documents } = await readSavedBundle(platform, project, fingerprint).catch(() =>
    Promise.reject(databaseUnavailable()),
  );
  const fileOf = (version: string) => savedCorpusFile(platform, project, version);
  return {
    documents: new Map(Object.values(lock.prompts).map((version, index) => [version, documents[index]])),
    files: new Map(Object.values(lock.corpora).map((version) => [version, fileOf(version)])),
  };
}

const write = (platform: Platform, wanted: Wanted) =>
  platform.link.withFallback(
    () => platform.offload(writeBundleJson, wanted),
    async () => platform.offload(writeBundleJson, { ...wanted, saved: await findSaved(platform, wanted) }),
  );

const jsonCache = () =>
  new LRUCache<string, Uint8Array, { platform: Platform; wanted: Wanted }>({
    maxSize: 128_000_000,
    sizeCalculation: (bytes) => bytes.length,
    ttl: 10 * 60_000,
    ttlAutopurge: true,
    fetchMethod: (_key, _stale, { context }) => write(context.platform, context.wanted),
  });

/** A bundle written out in full: its prompts, examples and knowledge. Test cases stay behind. */
export function bundleJson(platform: Platform, project: string, { fingerprint, lock, retrievers }: Bundle) {
  const { rowsOf, countRows } = platform.erasures.known;
  const ids = new Map(Object.values(lock.corpora).map((version) => [version, rowsOf(project, version)]));
  const erased = { ids, count: countRows(project) };
  const wanted = { project, fingerprint, lock, searched: [...retrievers.keys()], erased };
  return platform.instances
    .of(jsonCache)
    .forceFetch(`${fingerprint} ${erased.count} ${project}`, { context: { platform, wanted } });
}
