export { TurnPage as default } from '@/components/turns/turn-page';
