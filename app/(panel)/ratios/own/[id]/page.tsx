export { OwnRatioPage as default } from '@/components/ratio-definitions/own-ratio-page';
