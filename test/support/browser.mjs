import fs from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright-core';

// The headless shell takes little more than half of the full browser's processor time.
const NAMES = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];
const onPath = NAMES.flatMap((name) => process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, name)));

/** Browser tests are skipped without it. */
export const CHROMIUM = process.env.CHROMIUM ?? onPath.find((file) => fs.existsSync(file));

export async function openBrowser(url) {
  const browser = await chromium.launch({ executablePath: CHROMIUM, args: ['--disable-gpu', '--disable-quic'] });
  const errors = [];
  return {
    /** Uncaught errors on any page, and fields that a page sent and the server does not know. */
    errors,
    close: () => browser.close(),

    /** A page, signed in as the session if one is given. Options are Playwright's: locale, viewport, colorScheme. */
    async page(session, options = {}) {
      const context = await browser.newContext({
        baseURL: url,
        locale: 'en-US',
        viewport: { width: 1360, height: 860 },
        ...options,
      });
      context.setDefaultTimeout(60_000);
      await context.addCookies([...(session?.cookies ?? [])].map(([name, value]) => ({ name, value, url })));
      const page = await context.newPage();
      page.on('pageerror', (error) => errors.push(error));
      page.on('response', async (response) => {
        const { cause } = response.status() === 422 ? await response.json().catch(() => ({})) : {};
        if (/Unknown field|无法识别字段/.test(cause)) errors.push(new Error(`${response.url()}: ${cause}`));
      });
      return page;
    },
  };
}
