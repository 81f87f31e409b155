export { NotFound as default } from '@/components/shell/error-pages';
