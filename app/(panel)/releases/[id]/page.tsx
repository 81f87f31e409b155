export { ReleasePage as default } from '@/components/releases/release-page';
