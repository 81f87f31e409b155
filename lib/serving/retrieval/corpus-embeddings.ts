import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { Problem } from '@/lib/domain/problem';
import { embedText } from '@/lib/domain/retrieval/embed';
import { clipForEmbedding, type Entries } from '@/lib/domain/retrieval/entries';
import { scriptOfText } from '@/lib/domain/retrieval/reference';
import type { Embedder } from '@/lib/domain/retrieval/retriever';
import type { Wording } from '@/lib/domain/wording';
import type { Platform } from '../platform/services';
import { type EmbeddingsKey, embedCorpus, loadVectors } from './embeddings';
import { EMBEDDING_NOTES } from './notes';

/** A turn waits no longer than this for the vectors, or for its question's embedding. */
const TIMEOUT_MS = 2000;
/** After a failure, turns do not wait on the provider for this long. */
const COOLDOWN_MS = 10_000;
/** Embedding that has made no progress for this long is started again. */
const STALLED_MS = 120_000;

const withTimeout = <Value>(work: Promise<Value>) => Promise.race([work, sleep(TIMEOUT_MS, undefined, { ref: false })]);

type EmbeddingStatus = { state: 'used' | 'preparing' | 'failed'; ready: number; note?: Wording };

/** One corpus version's embeddings from one model. Asking for them is what starts computing them. */
export class CorpusEmbeddings {
  /** The share of texts that have their embedding. */
  #ready = 0;
  #entries?: Entries;
  #questions = new LRUCache<string, number[]>({ max: 200 });
  #nextPoll = 0;
  #stalledAt = 0;
  #isStalled = false;
  #cooldownUntil = 0;
  /** Nothing if the provider was only silent. */
  #lastFailure?: Wording;
  #firstPoll: Promise<unknown>;

  constructor(
    private readonly platform: Platform,
    private readonly wanted: EmbeddingsKey,
  ) {
    this.#firstPoll = withTimeout(this.#poll());
  }

  /** Nothing while the corpus or the question has no embedding. */
  async of(question: string, embedder: Embedder) {
    await this.#firstPoll;
    if (!this.#entries && Date.now() >= this.#nextPoll) void this.#poll();
    const entries = this.#entries;
    const embedding = entries && (await this.#embed(question, embedder));
    return embedding && { entries, embedding };
  }

  /** Whether meaning counts for this question, and if not, why. It asks the provider even while rows are not ready. */
  async statusOf(question: string, embedder: Embedder): Promise<EmbeddingStatus> {
    const [embedding] = await Promise.all([this.#embed(question, embedder), this.of('', embedder)]);
    const [{ model }, ready, entries] = [embedder, this.#ready, this.#entries];
    const failed = (note?: Wording) => ({ state: 'failed' as const, ready, note });
    if (!embedding && Date.now() < this.#cooldownUntil)
      return failed(this.#lastFailure ?? EMBEDDING_NOTES.silent(model));
    if (!entries) return this.#isStalled ? failed(EMBEDDING_NOTES.stalled(model)) : { state: 'preparing', ready };
    if (embedding?.length === 0) return failed(EMBEDDING_NOTES.questionRefused(model));
    if (embedding && embedding.length !== entries.mean.length) return failed(EMBEDDING_NOTES.changed(model));
    if (entries.hasForeign || !entries.scripts[scriptOfText(question)].understood)
      return { state: 'used', ready, note: EMBEDDING_NOTES.language(model) };
    const note = entries.refused ? EMBEDDING_NOTES.refused(model, entries.refused) : undefined;
    return { state: 'used', ready, note };
  }

  /** Whether the rows' embeddings are worth waiting for. A provider that is silent may be busy with them. */
  async isComing(question: string, embedder: Embedder): Promise<boolean> {
    const { state } = await this.statusOf(question, embedder);
    return !this.#entries && !this.#isStalled && (state === 'preparing' || !this.#lastFailure);
  }

  /** A message that the model refuses is no failure of the provider's: one customer must not pause it for all. */
  async #embed(question: string, { embed }: Embedder): Promise<number[] | undefined> {
    const text = clipForEmbedding(question);
    const known = this.#questions.get(text);
    if (known || !text || Date.now() < this.#cooldownUntil) return known;
    let failure: Wording | undefined;
    const embedding = await withTimeout(
      embedText(embed, text).catch((error) => {
        if (error instanceof Problem) failure = error.details.cause;
        return this.#warn(error);
      }),
    );
    if (!embedding) [this.#cooldownUntil, this.#lastFailure] = [Date.now() + COOLDOWN_MS, failure];
    else if (embedding.length) this.#questions.set(text, embedding);
    return embedding;
  }

  async #poll() {
    const started = Date.now();
    this.#nextPoll = Infinity;
    try {
      const { ready, entries } = await this.platform.offload(loadVectors, this.wanted);
      const isMoving = this.#stalledAt > 0 && ready > this.#ready;
      [this.#ready, this.#entries] = [ready, entries];
      if (entries) this.#cooldownUntil = 0;
      if (entries || (!isMoving && started < this.#stalledAt)) return;
      this.#isStalled = !isMoving && this.#stalledAt > 0;
      this.#stalledAt = started + STALLED_MS;
      if (!isMoving) await this.platform.enqueue(embedCorpus, this.wanted);
    } catch (error) {
      this.#warn(error);
    } finally {
      // A large corpus takes longer to look through, and is looked through less often.
      this.#nextPoll = Date.now() + Math.min(30_000, 500 + 4 * (Date.now() - started));
    }
  }

  #warn(error: unknown): undefined {
    this.platform.log.warn(
      { err: error, ...this.wanted },
      'Embeddings are not available, so rows match by words alone',
    );
  }
}
