export { RatiosPage as default } from '@/components/ratios/ratios-page';
