import { LRUCache } from 'lru-cache';
import { buildIndex, createRetriever, type Retriever } from '@/lib/domain/retrieval/retriever';
import { task } from '../background';
import { readRows } from '../corpora/rows';
import type { Core } from '../services';

type Version = { project: string; fingerprint: string };

export const indexCorpus = task({
  name: 'retrieval.index',
  async run({ project, fingerprint }: Version, db) {
    const rows = await readRows(db, project, fingerprint);
    return { rows, index: buildIndex(rows) };
  },
});

const retrievers = new LRUCache<string, Retriever, Version & { core: Core }>({
  max: 32,
  ignoreFetchAbort: true,
  async fetchMethod(_key, _stale, { context: { core, ...version } }) {
    const { rows, index } = await core.offload(indexCorpus, version);
    return createRetriever(rows, index);
  },
});

/** The retriever of a corpus version, built once, off the event loop. */
export const loadRetriever = (core: Core, project: string, fingerprint: string): Promise<Retriever> =>
  retrievers.forceFetch(`${fingerprint}:${project}`, { context: { core, project, fingerprint } });
