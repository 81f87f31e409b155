export { PluginsPage as default } from '@/components/extras/plugins/plugins-page';
