export { Condition } from './condition';
export { Duration } from './duration';
export { JsonSchema } from './json-schema';
export { Template } from './template';
