export { MotionPage as default } from '@/components/extras/committee/motion-page';
