export { OwnRatiosPage as default } from '@/components/ratio-definitions/own-ratios-page';
