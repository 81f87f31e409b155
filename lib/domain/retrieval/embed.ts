import { Problem } from '../problem';
import { clipForEmbedding } from './entries';
import type { Embedder } from './retriever';

type Embed = Embedder['embed'];

/** Servers differ in how they refuse an input that is too long: llama.cpp alone says 400 or 500. */
const REFUSALS = ['model_rejected', 'model_filtered', 'model_failed', 'model_malformed'];
/** No model's limit is shorter, in characters. */
const SHORTEST = 60;

/** Nothing if these texts are at fault. If the provider is, it fails a harmless text too, and that is thrown. */
async function attempt(embed: Embed, texts: string[]): Promise<number[][] | undefined> {
  try {
    return await embed(texts);
  } catch (error) {
    const code = error instanceof Problem ? error.code : '';
    if (!REFUSALS.includes(code) && !(code === 'model_timeout' && texts.length > 1)) throw error;
    await embed(['Hello']);
  }
}

/** The embedding of as much of the text's start as the model takes. It is empty if the model takes none. */
export async function embedText(embed: Embed, text: string): Promise<number[]> {
  for (let size = text.length; ; size = Math.floor(size * 0.6)) {
    const [embedding] = (await attempt(embed, [clipForEmbedding(text, size)])) ?? [];
    if (embedding || size <= SHORTEST) return embedding ?? [];
  }
}

/** A batch that is refused is halved, so that neither its size nor one of its texts holds up the others. */
export async function embedTexts(embed: Embed, texts: string[]): Promise<number[][]> {
  const embeddings = await attempt(embed, texts);
  if (embeddings) return embeddings;
  if (texts.length === 1) return [await embedText(embed, texts[0] as string)];
  const half = texts.length >>> 1;
  return [...(await embedTexts(embed, texts.slice(0, half))), ...(await embedTexts(embed, texts.slice(half)))];
}
