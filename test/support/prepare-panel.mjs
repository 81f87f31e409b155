import { buildPanel } from '../../scripts/build.mjs';
import { CHROMIUM } from './browser.mjs';
import { startReins } from './reins.mjs';

/** Starts the install that the browser tests share, since starting and warming one costs more than most files do. */
export default async function preparePanel({ provide, config }) {
  if (!CHROMIUM)
    return console.warn('Skipping the browser tests: put Chromium on PATH, or set CHROMIUM to its program.');
  await buildPanel();
  const { url, data, databaseUrl, admin, stop } = await startReins({ panel: true, folder: config.env.TMPDIR });
  provide('panel', { url, data, databaseUrl, cookies: [...admin.cookies] });
  return stop;
}
