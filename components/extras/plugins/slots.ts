import { useRead } from '@/components/api';
import type { PanelSlots } from '@/components/slots';

export const pluginsSlots: PanelSlots = {
  settings: [{ href: '/settings/plugins', name: { en: 'Plugins', zh: '插件' }, order: 90 }],
  usePlugins: () => useRead('GET /plugins', {}).data?.items ?? [],
};
