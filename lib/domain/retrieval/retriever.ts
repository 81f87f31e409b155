import type { Row } from '../corpus/row';
import { rank } from './rank';
import { buildIndex, type Index, matchWords } from './words';

/** `score` says how close the row is, from 0 to 1. */
export type Match = { row: Row; score: number };

export interface Retriever {
  /** The closest rows, best first. Where nothing is close, none. */
  search(query: string, top: number): Match[];
  /** The same, by meaning too. It never fails: while embeddings are not to be had, it matches by words alone. */
  hybrid?(query: string, top: number, embedder: Embedder, onWordsAlone?: () => void): Promise<Match[]>;
}

export type Embedder = { model: string; embed(texts: string[]): Promise<number[][]> };

export const createRetriever = (rows: Row[], index: Index = buildIndex(rows)): Retriever => ({
  search: (query, top) => rank(rows, matchWords(index, query, top), top),
});
