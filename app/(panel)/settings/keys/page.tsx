export { KeysPage as default } from '@/components/access/keys-page';
