import type { Row } from '../corpus/row';

export type Match = { row: Row; score: number };

export interface Retriever {
  /** The closest rows, best first. Where nothing is close, none. */
  search(query: string, top: number): Match[];
}
