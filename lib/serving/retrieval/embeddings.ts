import type { Database } from '@/lib/adapters/database/client';
import { fingerprint } from '@/lib/domain/fingerprint';
import { embedTexts } from '@/lib/domain/retrieval/embed';
import { buildEntries, textsToEmbed } from '@/lib/domain/retrieval/entries';
import { quantize } from '@/lib/domain/retrieval/vectors';
import { readRows } from '../corpora/rows';
import { job, task } from '../platform/background';

export type EmbeddingsKey = { project: string; fingerprint: string; model: string };

const KEYS_PER_QUERY = 500;
const TEXTS_PER_CALL = 50;
const TEXTS_PER_JOB = 2000;
/** A slow server's job hands over to the next one long before it would time out. */
const JOB_MS = 60_000;

/** In small queries, so that the embedded database soon gives others their turn. */
async function* readStored<Found>(db: Database, { project, model }: EmbeddingsKey, columns: string, keys: string[]) {
  const sql = `SELECT ${columns} FROM "Embedding" WHERE project = $1 AND model = $2 AND key = ANY($3)`;
  for (let at = 0; at < keys.length; at += KEYS_PER_QUERY)
    yield* (await db.pool.query<Found & { key: string }>(sql, [project, model, keys.slice(at, at + KEYS_PER_QUERY)]))
      .rows;
}

async function findMissing(db: Database, wanted: EmbeddingsKey) {
  const rows = await readRows(db, wanted.project, wanted.fingerprint);
  const texts = new Map(textsToEmbed(rows).map((text) => [fingerprint('embedding', text).slice(0, 32), text]));
  const missing = new Map(texts);
  for await (const { key } of readStored(db, wanted, 'key', [...texts.keys()])) missing.delete(key);
  return { rows, texts, missing };
}

export const listUnembedded = task({
  name: 'retrieval.unembedded',
  run: async (wanted: EmbeddingsKey, db) => [...(await findMissing(db, wanted)).missing].slice(0, TEXTS_PER_JOB),
});

/** The calibrated entries once every text has its embedding, and until then the share that do. */
export const loadVectors = task({
  name: 'retrieval.vectors',
  async run(wanted: EmbeddingsKey, db) {
    const { rows, texts, missing } = await findMissing(db, wanted);
    if (missing.size) return { ready: 1 - missing.size / texts.size };
    const stored = new Map<string | undefined, Int8Array>();
    const vectors = readStored<{ vector: Uint8Array }>(db, wanted, 'key, vector', [...texts.keys()]);
    for await (const { key, vector } of vectors) stored.set(texts.get(key), new Int8Array(vector));
    return { ready: 1, entries: buildEntries(rows, (text) => stored.get(text) ?? new Int8Array()) };
  },
});

export const embedCorpus = job({
  name: 'retrieval.embed',
  timeoutSeconds: 600,
  async run(wanted: EmbeddingsKey, { db, ports, offload, enqueue }) {
    const { project, model } = wanted;
    const missing = await offload(listUnembedded, wanted);
    const embed = (texts: string[]) => ports.models.embed({ project, model, texts });
    const until = Date.now() + JOB_MS;
    let at = 0;
    for (; at < missing.length && Date.now() < until; at += TEXTS_PER_CALL) {
      const some = missing.slice(at, at + TEXTS_PER_CALL);
      const texts = some.map(([, text]) => text);
      const vectors = await embedTexts(embed, texts);
      const vectorAt = (index: number) => new Uint8Array(quantize(vectors[index] ?? []));
      const data = some.map(([key], index) => ({ project, model, key, vector: vectorAt(index) }));
      await db.embedding.createMany({ data, skipDuplicates: true });
    }
    if (at < missing.length || missing.length === TEXTS_PER_JOB) await enqueue(embedCorpus, wanted);
  },
});
