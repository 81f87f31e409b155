export { getDemo } from './demo';
