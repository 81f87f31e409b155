import { exportCommand } from './export-command';
import { importCommand } from './import-command';

export const transferCommands = [importCommand, exportCommand];
