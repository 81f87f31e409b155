import { afterAll, beforeAll } from 'vitest';
import { openBrowser } from './browser.mjs';
import { startReins } from './reins.mjs';

/** An install with its panel, and a browser, for the tests of one `describe`. Read both inside a test. */
export function startPanel() {
  const panel = {};
  beforeAll(async () => {
    panel.reins = await startReins({ panel: true });
    panel.browser = await openBrowser(panel.reins.url);
  });
  afterAll(() => Promise.all([panel.browser.close(), panel.reins.stop()]));
  return panel;
}
