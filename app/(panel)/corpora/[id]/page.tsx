export { CorpusPage as default } from '@/components/corpus-pages/corpus-page';
