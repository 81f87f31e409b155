export { TurnPage as default } from '@/components/turn-pages/turn-page';
