import { similarity } from '../detectors';
import type { Retriever } from '../retrieval/retriever';

const NEAREST = 5;
const MOST_CHARACTERS = 4000;

/** The good replies that a reference set holds for questions like this one. */
export const referencesFor = (question: string, examples: Retriever | undefined): string[] =>
  examples?.search(question, NEAREST).map(({ row }) => row.output) ?? [];

/** The lexical distance from the closest good reply, from 0 to 1. With nothing to compare, it is not measured. */
export function driftOf(reply: string, references: string[]): number | undefined {
  const closeness = references
    .filter((reference) => reference.trim())
    .map((reference) => similarity(reply.slice(0, MOST_CHARACTERS), reference.slice(0, MOST_CHARACTERS)));
  return reply.trim() && closeness.length ? 1 - Math.max(...closeness) : undefined;
}

const dot = (a: number[], b: number[]) => a.reduce((sum, value, at) => sum + value * (b[at] ?? 0), 0);

/** From 0 (the same direction) to 1 (unrelated, or opposed). */
export const cosineDistance = (a: number[], b: number[]): number =>
  Math.min(1, Math.max(0, 1 - dot(a, b) / (Math.sqrt(dot(a, a) * dot(b, b)) || 1)));
