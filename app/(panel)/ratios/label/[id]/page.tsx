export { LabelPage as default } from '@/components/judge/label-page';
