export { readAdoptedValues } from './adopted';
export * from './operations';
export * from './replay';
