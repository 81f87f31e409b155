import { type PanelSlots, tabOnDemand } from '@/components/slots';

const VariantsTab = tabOnDemand(async () => (await import('./variants')).VariantsTab);

export const variantsSlots: PanelSlots = {
  promptTabs: [{ value: 'variants', label: { en: 'Variants', zh: '变体' }, order: 20, Content: VariantsTab }],
};
