export { PromptPage as default } from '@/components/prompt-pages/prompt-page';
