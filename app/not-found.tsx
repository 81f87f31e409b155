export { NotFoundPage as default } from '@/components/shell/error-pages';
