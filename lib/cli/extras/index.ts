import type { CliCommand } from '../command';
import { transferCommands } from './transfer';

export const EXTRA_COMMANDS: CliCommand[] = [
  // One line for each extra that adds commands.
  ...transferCommands,
];
