import type { Database } from '@/lib/adapters/database/client';
import { fingerprint } from '@/lib/domain/fingerprint';
import { buildVectors, quantize, textToEmbed } from '@/lib/domain/retrieval/meaning';
import { job, task } from '../background';
import { readRows } from '../corpora/rows';

export type Wanted = { project: string; fingerprint: string; model: string };

const KEYS_PER_QUERY = 500;
const TEXTS_PER_CALL = 50;
const TEXTS_PER_JOB = 2000;

async function readTexts(db: Database, wanted: Wanted) {
  const texts = (await readRows(db, wanted.project, wanted.fingerprint)).map(textToEmbed);
  return texts.map((text) => ({ text, key: text && fingerprint('embedding', text).slice(0, 32) }));
}

/** In small queries, so that the embedded database soon gives others their turn. */
async function* readStored<Found>(db: Database, { project, model }: Wanted, columns: string, keys: string[]) {
  const sql = `SELECT ${columns} FROM "Embedding" WHERE project = $1 AND model = $2 AND key = ANY($3)`;
  for (let at = 0; at < keys.length; at += KEYS_PER_QUERY)
    yield* (await db.pool.query<Found & { key: string }>(sql, [project, model, keys.slice(at, at + KEYS_PER_QUERY)]))
      .rows;
}

async function findMissing(db: Database, wanted: Wanted) {
  const rows = await readTexts(db, wanted);
  const missing = new Map(rows.flatMap(({ key, text }) => (text ? [[key, text] as const] : [])));
  const keys = [...missing.keys()];
  for await (const { key } of readStored(db, wanted, 'key', keys)) missing.delete(key);
  return { rows, keys, missing };
}

export const listUnembedded = task({
  name: 'retrieval.unembedded',
  run: async (wanted: Wanted, db) => [...(await findMissing(db, wanted)).missing].slice(0, TEXTS_PER_JOB),
});

/** The vectors once every row has one, and until then the share that do. */
export const loadVectors = task({
  name: 'retrieval.vectors',
  async run(wanted: Wanted, db) {
    const { rows, keys, missing } = await findMissing(db, wanted);
    if (missing.size) return { ready: 1 - missing.size / keys.length };
    const stored = new Map<string, Int8Array>();
    for await (const { key, vector } of readStored<{ vector: Uint8Array }>(db, wanted, 'key, vector', keys))
      stored.set(key, new Int8Array(vector));
    return { ready: 1, vectors: buildVectors(rows.map(({ key }) => stored.get(key))) };
  },
});

export const embedCorpus = job({
  name: 'retrieval.embed',
  timeoutSeconds: 600,
  async run(wanted: Wanted, { db, ports, offload, enqueue }) {
    const { project, model } = wanted;
    const missing = await offload(listUnembedded, wanted);
    for (let at = 0; at < missing.length; at += TEXTS_PER_CALL) {
      const some = missing.slice(at, at + TEXTS_PER_CALL);
      const vectors = await ports.models.embed({ project, model, texts: some.map(([, text]) => text) });
      const data = some.map(([key], index) => ({
        project,
        model,
        key,
        vector: new Uint8Array(quantize(vectors[index] ?? [])),
      }));
      await db.embedding.createMany({ data, skipDuplicates: true });
    }
    if (missing.length === TEXTS_PER_JOB) await enqueue(embedCorpus, wanted);
  },
});
