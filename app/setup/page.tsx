export { SetupPage as default } from '@/components/login/setup-page';
