export { AlertSettingsPage as default } from '@/components/alerts/settings-page';
