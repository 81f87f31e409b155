export { listObservedPrompts } from './list';
