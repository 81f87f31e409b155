export { searchCorpus } from './operations';
export { indexCorpus } from './retrievers';
