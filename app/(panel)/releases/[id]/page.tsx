export { ReleasePage as default } from '@/components/release-pages/release-page';
