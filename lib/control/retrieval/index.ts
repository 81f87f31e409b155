export { embedCorpus, listUnembedded, loadVectors } from './embeddings';
export { searchCorpus } from './operations';
export { indexCorpus } from './retrievers';
