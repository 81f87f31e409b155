export { reviveComparisons, runComparison } from './comparison';
export * from './comparison-operations';
export * from './graph-operations';
export * from './lead-time';
export * from './moment-operations';
export { retirePrompts } from './retirement';
export * from './retirement-operations';
export * from './write-up-operations';
