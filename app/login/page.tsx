export { LoginPage as default } from '@/components/login/login-page';
