export * from './check';
export * from './owners';
export * from './prompt-operations';
export * from './revision-operations';
export { preparePrompt } from './save';
