export { ReinsError } from './error';
export { Reins } from './reins';
export type * from './types';
