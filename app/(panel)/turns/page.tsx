export { TurnsPage as default } from '@/components/turns/turns-page';
