export { Duration, DurationText, toMilliseconds } from './duration';
export { Condition } from './languages/condition';
export { JsonSchema } from './languages/json-schema';
export { Pattern } from './languages/pattern';
export { Template } from './languages/template';
