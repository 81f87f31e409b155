import type { PanelSlots } from '@/components/slots';

export const privacySlots: PanelSlots = {
  settings: [{ href: '/settings/privacy', name: { en: 'Privacy', zh: '隐私' }, order: 80 }],
};
