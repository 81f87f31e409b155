export { ObservedPage as default } from '@/components/observed-pages/observed-page';
