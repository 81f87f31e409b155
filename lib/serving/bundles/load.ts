import { LRUCache } from 'lru-cache';
import type { Transaction } from '@/lib/adapters/database/client';
import type { Bundle, Lock } from '@/lib/domain/bundle/bundle';
import { link } from '@/lib/domain/bundle/link';
import type { CompiledPrompt } from '@/lib/domain/prompt/compile';
import type { Retriever } from '@/lib/domain/retrieval/retriever';
import type { Platform } from '../platform/services';
import { loadRetriever } from '../retrieval/retrievers';
import { loadVersion, readVersion } from './versions';

export const loadLock = (db: Transaction, project: string, fingerprint: string) =>
  readVersion<Lock>(db, project, 'bundle', fingerprint);

type Searching = Partial<Record<'examples' | 'knowledge', { corpus: string }>>;

/** The corpora whose rows these prompts show to the model. */
export const searchedBy = (prompts: Searching[]) => [
  ...new Set(prompts.flatMap(({ examples, knowledge }) => [examples?.corpus ?? [], knowledge?.corpus ?? []].flat())),
];

export async function assembleBundle(
  { fingerprint, lock, versions }: { fingerprint: string; lock: Lock; versions: CompiledPrompt[] },
  retrieverOf: (corpusVersion: string, corpus: string) => Promise<Retriever>,
): Promise<Bundle> {
  const prompts = link(versions);
  const searched = new Set(searchedBy([...prompts.values()]));
  const retrievers = await Promise.all(
    Object.entries(lock.corpora)
      .filter(([id]) => searched.has(id))
      .map(async ([id, version]) => [id, await retrieverOf(version, id)] as const),
  );
  return {
    fingerprint,
    lock,
    prompt: prompts.get(lock.prompt) as Bundle['prompt'],
    prompts,
    retrievers: new Map(retrievers),
  };
}

/** Idle bundles are let go, since each holds its corpora. */
const bundleCache = () =>
  new LRUCache<string, Promise<Bundle>>({
    max: 500,
    ttl: 5 * 60_000,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  });

async function readBundle(platform: Platform, project: string, fingerprint: string) {
  const lock = await loadLock(platform.db, project, fingerprint);
  const versions = await Promise.all(
    Object.values(lock.prompts).map((version) => loadVersion(platform.db, project, version)),
  );
  return assembleBundle({ fingerprint, lock, versions }, (corpus) => loadRetriever(platform, project, corpus));
}

export function loadBundle(platform: Platform, project: string, fingerprint: string): Promise<Bundle> {
  const key = `${fingerprint} ${project}`;
  const cache = platform.instances.of(bundleCache);
  const cached = cache.get(key);
  if (cached) return cached;
  const loading = readBundle(platform, project, fingerprint);
  cache.set(key, loading);
  loading.catch(() => cache.delete(key));
  return loading;
}
