import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { chromium } from 'playwright-core';

// The headless shell takes little more than half of the full browser's processor time.
const NAMES = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];
const onPath = NAMES.flatMap((name) => process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, name)));

/** Browser tests are skipped without it. */
export const CHROMIUM = process.env.CHROMIUM ?? onPath.find((file) => fs.existsSync(file));

/** Runs in the page, and lets `hurry` fire its intervals. */
function trackIntervals() {
  const { setInterval: set, clearInterval: clear } = window;
  const running = new Map();
  window.setInterval = (tick, ms) => {
    const id = set(tick, ms);
    running.set(id, tick);
    return id;
  };
  window.clearInterval = (id) => {
    running.delete(id);
    clear(id);
  };
  window.fireIntervals = () => {
    for (const tick of [...running.values()]) tick();
  };
}

/** Waits for something that the page learns by polling, and has it poll several times a second meanwhile. */
export async function hurry(page, waiting) {
  const timer = setInterval(() => page.evaluate('fireIntervals()').catch(() => {}), 200);
  try {
    return await waiting;
  } finally {
    clearInterval(timer);
  }
}

export async function openBrowser(url, flags = []) {
  const browser = await chromium.launch({
    executablePath: CHROMIUM,
    args: ['--disable-gpu', '--disable-quic', ...flags],
  });
  const errors = [];
  const optionsOf = new WeakMap();
  const spare = [];

  async function createPage(options) {
    const context = await browser.newContext({
      baseURL: url,
      viewport: { width: 1360, height: 860 },
      permissions: ['clipboard-read', 'clipboard-write'],
      // Each frame of an animation is drawn in software, and a click waits for the last.
      reducedMotion: 'reduce',
      ...options,
    });
    context.setDefaultTimeout(60_000);
    await context.addInitScript(trackIntervals);
    const page = await context.newPage();
    page.on('pageerror', (error) => errors.push(error));
    page.on('response', async (response) => {
      const { cause } = response.status() === 422 ? await response.json().catch(() => ({})) : {};
      if (/Unknown field|无法识别字段/.test(cause)) errors.push(new Error(`${response.url()}: ${cause}`));
    });
    optionsOf.set(page, options);
    return page;
  }

  return {
    /** Uncaught errors on any page, and fields that a page sent and the server does not know. */
    errors,
    close: () => browser.close(),

    /** A page, signed in as the session if one is given. Options are Playwright's: locale, viewport, colorScheme. */
    async page(session, more = {}) {
      const options = { locale: 'en-US', ...more };
      const at = spare.findIndex((page) => isDeepStrictEqual(optionsOf.get(page), options));
      const page = at < 0 ? await createPage(options) : spare.splice(at, 1)[0];
      await page.context().addCookies([...(session?.cookies ?? [])].map(([name, value]) => ({ name, value, url })));
      return page;
    },

    /** Wipes a page for its next user, who then need not fetch and compile the panel's scripts again. */
    async recycle(page) {
      if (page.isClosed()) return page.context().close();
      await page.goto('/healthz');
      await Promise.all([
        page.evaluate('localStorage.clear(), sessionStorage.clear()'),
        page.context().clearCookies(),
        page.unrouteAll({ behavior: 'ignoreErrors' }),
        page.emulateMedia({ media: null }),
        page.mouse.move(0, 0),
      ]);
      spare.push(page);
    },
  };
}
