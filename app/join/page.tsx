export { JoinPage as default } from '@/components/access/join-page';
