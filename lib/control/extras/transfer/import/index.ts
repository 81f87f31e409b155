export { importFiles } from './operations';
export { runImport } from './run';
