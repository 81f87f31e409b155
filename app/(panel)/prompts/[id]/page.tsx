export { PromptPage as default } from '@/components/prompts/prompt-page';
