export { embedCorpus, listUnembedded, loadVectors } from '@/lib/serving/retrieval/embeddings';
export { indexCorpus } from '@/lib/serving/retrieval/retrievers';
export { searchCorpus } from './operations';
