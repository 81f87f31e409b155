export { CorporaPage as default } from '@/components/corpora/corpora-page';
