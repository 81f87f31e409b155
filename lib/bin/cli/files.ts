import fs from 'node:fs';
import path from 'node:path';

/** Whole or not at all, even if the program is stopped halfway. */
export function replaceFile(file: string, content: Uint8Array | string, mode?: number) {
  const draft = path.join(path.dirname(file), `.reins-${process.pid}.tmp`);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(draft, content, { mode });
  fs.renameSync(draft, file);
}

/** As the person would type it from where they are. */
export const shown = (file: string): string => path.relative('.', file) || '.';
