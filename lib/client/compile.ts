import type { Bundle, Lock } from '@/lib/domain/bundle/bundle';
import { link } from '@/lib/domain/bundle/link';
import type { Row } from '@/lib/domain/corpus/row';
import { compileDocument, type PromptDocument } from '@/lib/domain/prompt/compile';
import { type PropertyOrder, withOrder } from '@/lib/domain/prompt/property-order';
import type { Prompt } from '@/lib/domain/prompt/schema';
import { createRetriever, type Retriever } from '@/lib/domain/retrieval/retriever';
import { ReinsError } from './error';
import { needsServer } from './render';

/** What `GET /v1/bundles` gives. */
export type BundleJson = {
  fingerprint: string;
  lock: Lock;
  prompts: Record<string, PromptDocument>;
  property_order?: Record<string, PropertyOrder | null>;
  corpora: Record<string, { rows: Row[] }>;
  erasedRows?: number;
};

function compile(document: PromptDocument) {
  try {
    return compileDocument(document);
  } catch (cause) {
    const message = `This SDK cannot read the prompt "${document.id}". Install the SDK of the server's version.`;
    throw new ReinsError(0, 'sdk_outdated', message, { cause });
  }
}

export function compileBundle({ fingerprint, lock, prompts: documents, property_order, corpora }: BundleJson): Bundle {
  const prompts = link(
    Object.entries(documents).map(([id, content]) => compile(withOrder(content, property_order?.[id]))),
  );
  const prompt = prompts.get(lock.prompt) as Prompt;
  const hybrid = () => Promise.reject(needsServer(lock.prompt, 'matches rows by embeddings'));
  const retrievers = new Map<string, Retriever>(
    Object.entries(corpora).map(([id, { rows }]) => [id, { ...createRetriever(rows), hybrid }]),
  );
  return { fingerprint, lock, prompt, prompts, retrievers };
}
