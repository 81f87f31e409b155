export { indexCorpus } from './retrievers';
