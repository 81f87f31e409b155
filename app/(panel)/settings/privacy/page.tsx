export { PrivacyPage as default } from '@/components/privacy/privacy-page';
