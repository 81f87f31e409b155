export { NewRatioPage as default } from '@/components/ratio-definitions/new-ratio-page';
