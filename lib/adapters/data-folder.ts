import fs from 'node:fs';
import path from 'node:path';
import type { Settings } from './settings';

/** The default folder often lies in a repository, and it holds the secret. */
export function makeDataFolder({ dataFolder }: Settings) {
  if (fs.mkdirSync(dataFolder, { recursive: true, mode: 0o700 }))
    fs.writeFileSync(path.join(dataFolder, '.gitignore'), '*\n');
}

export const snapshotsIn = ({ dataFolder }: Settings) => path.join(dataFolder, 'snapshot');
export const spoolsIn = ({ dataFolder }: Settings) => path.join(dataFolder, 'spool');
