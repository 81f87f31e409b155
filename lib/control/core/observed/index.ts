export { adoptObservedPrompt } from './adopt';
export { draftAdoption } from './draft';
export { listObservedPrompts } from './list';
export * from './proof';
export * from './read';
