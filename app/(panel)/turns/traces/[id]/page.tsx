export { TracePage as default } from '@/components/turn-pages/trace-page';
