import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Vectors } from '@/lib/domain/retrieval/meaning';
import type { Embedder } from '@/lib/domain/retrieval/retriever';
import type { Core } from '../services';
import { embedCorpus, loadVectors, type Wanted } from './embeddings';

/** A turn waits no longer than this for the vectors, or for its question's embedding. */
const PATIENCE_MS = 2000;
/** After a failure, turns do not wait on the provider for this long. */
const REST_MS = 10_000;
/** Embedding that has made no progress for this long is started again. */
const STALLED_MS = 120_000;

const patiently = <Value>(work: Promise<Value>) => Promise.race([work, sleep(PATIENCE_MS, undefined, { ref: false })]);

/** One corpus version's embeddings from one model. Asking for them is what starts computing them. */
export class Meaning {
  /** The share of rows that have their embedding. */
  ready = 0;
  #vectors?: Vectors;
  #questions = new LRUCache<string, number[]>({ max: 200 });
  #nextLook = 0;
  #stalledAt = 0;
  #restUntil = 0;
  #firstLook: Promise<unknown>;

  constructor(
    private readonly core: Core,
    private readonly wanted: Wanted,
  ) {
    this.#firstLook = patiently(this.#look());
  }

  get isFailing(): boolean {
    return Date.now() < this.#restUntil;
  }

  /** Nothing while the corpus or the question has no embedding. */
  async of(question: string, embedder: Embedder) {
    await this.#firstLook;
    if (!this.#vectors && Date.now() >= this.#nextLook) void this.#look();
    const vectors = this.#vectors;
    const embedding = vectors && (await this.embed(question, embedder));
    return embedding && { vectors, embedding };
  }

  async embed(question: string, { embed }: Embedder): Promise<number[] | undefined> {
    const text = question.trim().slice(0, 2000).toWellFormed();
    const known = this.#questions.get(text);
    if (known || !text || this.isFailing) return known;
    const [embedding] = (await patiently(embed([text]).catch((error) => this.#warn(error)))) ?? [];
    if (embedding) this.#questions.set(text, embedding);
    else this.#restUntil = Date.now() + REST_MS;
    return embedding;
  }

  async #look() {
    const started = Date.now();
    this.#nextLook = Infinity;
    try {
      const { ready, vectors } = await this.core.offload(loadVectors, this.wanted);
      const isMoving = this.#stalledAt > 0 && ready > this.ready;
      [this.ready, this.#vectors] = [ready, vectors];
      if (vectors || (!isMoving && started < this.#stalledAt)) return;
      this.#stalledAt = started + STALLED_MS;
      if (!isMoving) await this.core.enqueue(embedCorpus, this.wanted);
    } catch (error) {
      this.#warn(error);
    } finally {
      // A large corpus takes longer to look through, and is looked through less often.
      this.#nextLook = Date.now() + Math.min(30_000, 500 + 4 * (Date.now() - started));
    }
  }

  #warn(error: unknown): undefined {
    this.core.log.warn({ err: error, ...this.wanted }, 'Embeddings are not available, so rows match by words alone');
  }
}
