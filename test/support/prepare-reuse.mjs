import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/** Names a folder for the databases that workers keep from file to file. A worker is killed before it can delete its own. */
export default function prepareReuse({ config }) {
  const folder = fs.mkdtempSync(path.join(config.env.TMPDIR ?? os.tmpdir(), 'reins-kept-'));
  process.env.TEST_KEPT_FOLDER = folder;
  return () => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
