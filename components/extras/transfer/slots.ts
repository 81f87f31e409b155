import { onDemand, type PanelSlots } from '@/components/slots';

export const transferSlots: PanelSlots = {
  settings: [{ href: '/settings/export', name: { en: 'Export', zh: '导出' }, order: 110 }],
  PromptImportDialog: onDemand(async () => (await import('./import/import-dialog')).PromptImportDialog),
};
