export { PromptsPage as default } from '@/components/prompts/prompts-page';
