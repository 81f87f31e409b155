export { Duration } from './duration';
export { Condition } from './languages/condition';
export { JsonSchema } from './languages/json-schema';
export { Template } from './languages/template';
