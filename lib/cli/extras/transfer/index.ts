import { exportFiles } from './export-command';
import { importFiles } from './import-command';

export const transferCommands = [importFiles, exportFiles];
