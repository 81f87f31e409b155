export { SettingsLayout as default } from '@/components/shell/settings-layout';
