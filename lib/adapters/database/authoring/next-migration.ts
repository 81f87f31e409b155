import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { startEmbedded } from '../embedded/start';
import { MIGRATIONS, migrate } from '../migrate';
import { missingSql } from './schema-diff';

/** `npm run migration -- <name>` writes the next migration. Without a name, it fails if one is needed. */
export async function writeNextMigration(name?: string) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'reins-shadow-'));
  const shadow = await startEmbedded(folder, console.error);
  try {
    await migrate(shadow.url);
    const sql = await missingSql(shadow.url);
    if (!sql) console.log('The migrations match the schema.');
    else if (name) {
      const target = path.join(MIGRATIONS, `${new Date().toISOString().replace(/\D/g, '').slice(0, 14)}_${name}`);
      fs.mkdirSync(target);
      fs.writeFileSync(path.join(target, 'migration.sql'), sql);
      console.log(`Wrote ${target}`);
    } else {
      console.error(`The schema has changes without a migration:\n${sql}`);
      process.exitCode = 1;
    }
  } finally {
    await shadow.stop();
    fs.rmSync(folder, { recursive: true });
  }
}
