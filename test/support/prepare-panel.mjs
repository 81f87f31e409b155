import { buildPanel } from '../../scripts/build.mjs';
import { CHROMIUM } from './browser.mjs';

export default async function preparePanel() {
  if (CHROMIUM) await buildPanel();
  else console.warn('Skipping the browser tests: put Chromium on PATH, or set CHROMIUM to its program.');
}
