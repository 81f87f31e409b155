export { RatiosPage as default } from '@/components/ratios/page/ratios-page';
