import type { Command } from '../command';
import { transferCommands } from './transfer';

export const EXTRA_COMMANDS: Command[] = [
  // One line for each extra that adds commands.
  ...transferCommands,
];
