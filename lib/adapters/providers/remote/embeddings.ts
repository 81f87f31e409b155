import { ModelFailure } from '@/lib/runtime/model/failure';
import type { AbortSignalLike, Provider } from '@/lib/runtime/ports/models';
import type { Protocol, UpstreamRequest } from '../protocols/protocol';
import { asCount, asObject, type JsonObject } from '../untyped-json';

const TIMEOUT_MS = 60_000;

export type FetchJson = (
  ask: UpstreamRequest,
  how: { timeout: number; model?: string; signal?: AbortSignalLike },
) => Promise<JsonObject>;

const isVector = (value: unknown): value is number[] =>
  Array.isArray(value) && value.length > 0 && value.every(Number.isFinite);

const isVectorOrBase64 = (value: unknown): value is number[] | string => typeof value === 'string' || isVector(value);

/** A list of numbers is one text, given as tokens. */
const countInputs = (input: unknown) => (Array.isArray(input) && typeof input[0] !== 'number' ? input.length : 1);

function oneForEach<Vector>(vectors: Vector[], texts: number): Vector[] {
  if (vectors.length !== texts) throw new ModelFailure('malformed', 'it lacks a vector for each text');
  return vectors;
}

export function remoteEmbeddings(
  { embedding }: Protocol,
  fetchJson: FetchJson,
): Pick<Provider, 'embed' | 'passEmbeddings'> {
  async function embed(model: string, texts: string[], dimensions?: unknown, signal?: AbortSignalLike) {
    if (!embedding) throw new ModelFailure('not_found', 'this provider has no embeddings');
    const vectors: number[][] = [];
    for (let start = 0; start < texts.length; start += embedding.batch) {
      const batch = texts.slice(start, start + embedding.batch);
      const body = await fetchJson(embedding.ask(model, batch, dimensions), { timeout: TIMEOUT_MS, model, signal });
      vectors.push(...oneForEach(embedding.read(body).filter(isVector), batch.length));
    }
    return vectors;
  }

  return {
    embed,

    async passEmbeddings(call, signal) {
      const { model, input, dimensions } = call;
      if (embedding?.passThrough) {
        const body = await fetchJson(embedding.passThrough(call), { timeout: TIMEOUT_MS, model, signal });
        const vectors = oneForEach(embedding.read(body).filter(isVectorOrBase64), countInputs(input));
        const usage = asObject(body.usage);
        return { vectors, tokens: asCount(usage.prompt_tokens ?? usage.total_tokens) || undefined };
      }
      const texts = [input].flat();
      if (!texts.every((text) => typeof text === 'string'))
        throw new ModelFailure('rejected', 'it takes "input" as text, and not as tokens');
      return { vectors: await embed(model, texts, dimensions, signal) };
    },
  };
}
