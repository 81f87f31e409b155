export * from './owner-operations';
export { checkLargePrompt, checkPrompt, getPromptSchema } from './check';
export { deletePrompt, getPrompt, listPrompts, listPromptTags, putPrompt } from './prompt-operations';
export {
  diffPromptRevisions,
  getPromptRevision,
  getPromptVersion,
  listPromptRevisions,
  restorePrompt,
} from './revision-operations';
export { preparePrompt } from './save';
