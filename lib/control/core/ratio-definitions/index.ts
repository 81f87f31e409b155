export { countPastTurns, countSomePastTurns } from './count-past';
export * from './operations';
export { matchRecentTurns, previewDefinition } from './preview';
