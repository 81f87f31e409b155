export { JoinPage as default } from '@/components/login/join-page';
