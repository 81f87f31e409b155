export { countShowingRows } from './corpora';
export * from './operations';
