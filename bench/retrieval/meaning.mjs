import fs from 'node:fs';
import { importSource } from '../support/source.mjs';

const TEXTS_PER_CALL = 50;

const load = (name) => importSource(`lib/domain/retrieval/${name}.ts`);

async function embed(input, { embeddings, model }) {
  const key = process.env.EMBEDDINGS_KEY;
  const response = await fetch(`${embeddings.replace(/\/$/, '')}/embeddings`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
    body: JSON.stringify({ model, input }),
  });
  if (!response.ok) throw new Error(`${embeddings} answered ${response.status}: ${await response.text()}`);
  return (await response.json()).data.map(({ embedding }) => Float32Array.from(embedding));
}

/** Embeds the texts that Reins would for these rows, and gives a function that looks one up. */
export async function embedAll(rows, options) {
  const { clipForEmbedding, textsToEmbed } = await load('entries');
  const { cache, model } = options;
  const known = new Map();
  for (const line of cache && fs.existsSync(cache) ? fs.readFileSync(cache, 'utf8').trim().split('\n') : []) {
    const [by, text, bytes] = JSON.parse(line);
    if (by === model) known.set(text, new Float32Array(Uint8Array.from(Buffer.from(bytes, 'base64')).buffer));
  }
  const missing = textsToEmbed(rows).filter((text) => !known.has(text));
  for (let at = 0; at < missing.length; at += TEXTS_PER_CALL) {
    const texts = missing.slice(at, at + TEXTS_PER_CALL);
    const lines = (await embed(texts, options)).map((vector, index) => {
      known.set(texts[index], vector);
      return `${JSON.stringify([model, texts[index], Buffer.from(vector.buffer).toString('base64')])}\n`;
    });
    if (cache) fs.appendFileSync(cache, lines.join(''));
  }
  return (text) => known.get(clipForEmbedding(text)) ?? [];
}

function dot(one, other) {
  let sum = 0;
  for (let at = 0; at < one.length; at++) sum += one[at] * other[at];
  return sum;
}

/** The baseline, which never declines, then Reins's meaning without words or a threshold, then what Reins serves. */
export async function createMethods(embeddingOf) {
  const [{ TopScores }, { buildEntries }, { matchHybrid }, { rank }, { quantize }, { buildIndex, matchWords }] =
    await Promise.all(['top-scores', 'entries', 'hybrid', 'rank', 'vectors', 'words'].map(load));
  const entriesOf = (rows) => buildEntries(rows, (text) => quantize(embeddingOf(text)));
  const searching = (rows, entries, byWords) => ({
    search: (query, top) => rank(rows, matchHybrid(byWords(query, top), entries, query, embeddingOf(query)), top),
  });
  return {
    'Meaning alone, nearest'(rows) {
      const vectors = rows.map(({ input }) => embeddingOf(input));
      const lengths = vectors.map((vector) => Math.sqrt(dot(vector, vector)));
      return {
        search(query, top) {
          const [best, asked] = [new TopScores(top), embeddingOf(query)];
          best.floor = -Infinity;
          vectors.forEach((vector, at) => {
            const score = dot(asked, vector) / lengths[at];
            if (score > best.floor) best.offer(at, score);
          });
          return best.items.map(({ at }) => ({ row: rows[at] }));
        },
      };
    },
    'Meaning alone, voting'(rows) {
      const entries = entriesOf(rows);
      for (const script of Object.values(entries.scripts)) Object.assign(script, { threshold: -1, understood: true });
      return searching(rows, entries, () => []);
    },
    Both(rows) {
      const index = buildIndex(rows);
      return searching(rows, entriesOf(rows), (query, top) => matchWords(index, query, top));
    },
  };
}
