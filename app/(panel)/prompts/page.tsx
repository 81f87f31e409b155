export { PromptsPage as default } from '@/components/prompt-pages/prompts-page';
