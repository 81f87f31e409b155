export { AlertSettingsPage as default } from '@/components/extras/alerts/settings-page';
