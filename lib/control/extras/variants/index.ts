export * from './operations';
export { splitPromptCases } from './plan';
export { reviveVariantSearches, runVariantSearch } from './search';
export { writeVariant } from './write';
