import { pathToFileURL } from 'node:url';
import { builtFile } from '@/lib/adapters/install';
import { isJsonOnly, printJson } from './terminal';

/** Runs the entry that `npm start` or `npm run demo` runs, in this process, so that signals reach it. */
export async function launch(entry: 'start' | 'demo', flags: string[]): Promise<undefined> {
  Object.assign(process.env, { NODE_ENV: 'production', NEXT_TELEMETRY_DISABLED: '1' });
  process.argv.splice(2, process.argv.length, ...flags);
  if (isJsonOnly) console.log = (message) => printJson({ message }, 0);
  await import(pathToFileURL(builtFile(`${entry}.js`)).href);
}
