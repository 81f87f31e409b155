export { CorpusPage as default } from '@/components/corpora/corpus-page';
