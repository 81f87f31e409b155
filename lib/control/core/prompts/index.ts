export { checkLargePrompt, checkPrompt, getPromptSchema } from './check';
export * from './owner-operations';
export { deletePrompt, getPrompt, listPrompts, listPromptTags, putPrompt } from './prompt-operations';
export {
  diffPromptRevisions,
  getPromptRevision,
  getPromptVersion,
  listPromptRevisions,
  restorePrompt,
} from './revision-operations';
export { preparePrompt } from './save';
