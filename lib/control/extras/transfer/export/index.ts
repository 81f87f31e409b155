export { exportProject } from './operations';
export { writeExport } from './write';
