export { PrivacyPage as default } from '@/components/extras/privacy/privacy-page';
