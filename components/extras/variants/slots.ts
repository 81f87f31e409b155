import { type PanelSlots, tabOnDemand } from '@/components/slots';

const Variants = tabOnDemand(async () => (await import('./variants')).Variants);

export const variantsSlots: PanelSlots = {
  promptTabs: [{ value: 'variants', label: { en: 'Variants', zh: '变体' }, order: 20, Content: Variants }],
};
