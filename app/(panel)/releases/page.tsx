export { ReleasesPage as default } from '@/components/release-pages/releases-page';
