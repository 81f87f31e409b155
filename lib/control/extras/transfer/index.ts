export { exportProject } from './export/operations';
export { writeExport } from './export/write';
export { importIntoProject } from './import/operations';
export { runImport } from './import/run';
