export { PluginsPage as default } from '@/components/plugins/plugins-page';
