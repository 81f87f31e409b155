export { MotionPage as default } from '@/components/committee/motion-page';
