import type { Row } from '../corpus/row';
import { termsOf } from './tokens';

export type Match = { row: Row; score: number };

export interface Retriever {
  /** The closest rows, best first. Where nothing is close, none. */
  search(query: string, top: number): Match[];
  /** The same, by meaning too. It never fails: while embeddings are not to be had, it matches by words alone. */
  hybrid?(query: string, top: number, embedder: Embedder): Promise<Match[]>;
}

export type Embedder = { model: string; embed(texts: string[]): Promise<number[][]> };

export type Index = { postings: Map<number, number[]>; lengths: number[] };

export function buildIndex(rows: Row[]): Index {
  const postings = new Map<number, number[]>();
  const lengths = rows.map((row, at) => {
    const terms = new Set(termsOf(row.input || row.output));
    for (const term of terms) postings.get(term)?.push(at) ?? postings.set(term, [at]);
    return terms.size;
  });
  return { postings, lengths };
}

export function createRetriever(rows: Row[], { postings, lengths }: Index = buildIndex(rows)): Retriever {
  return {
    search(query, top) {
      const scores = new Map<number, number>();
      let possible = 0;
      for (const term of new Set(termsOf(query))) {
        const holders = postings.get(term) ?? [];
        const rarity = Math.log(1 + (rows.length + 1) / (holders.length + 1));
        possible += rarity;
        for (const at of holders) scores.set(at, (scores.get(at) ?? 0) + rarity / (1 + (lengths[at] ?? 0) / 200));
      }
      return [...scores]
        .filter(([, score]) => score > 0.08 * possible)
        .sort((a, b) => b[1] - a[1])
        .slice(0, top)
        .map(([at, score]) => ({ row: rows[at] as Row, score: score / possible }));
    },
  };
}
