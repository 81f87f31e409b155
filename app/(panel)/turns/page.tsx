export { TurnsPage as default } from '@/components/turn-pages/turns-page';
