export { SetupPage as default } from '@/components/access/setup-page';
