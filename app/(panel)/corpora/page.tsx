export { CorporaPage as default } from '@/components/corpus-pages/corpora-page';
