/** The studio's server, in this process, and its page, in one browser for all the tests of a file. */
import { afterAll, expect, onTestFinished } from 'vitest';
import { startStudio } from '../../src/studio/server/studio.ts';
import { launchChromium } from './chromium.ts';
import { workspace } from './workspace.ts';

/** Serves a manifest, config or folder on a free port until the test ends. */
export async function serve(path, options = {}) {
  const studio = await startStudio({ path, port: 0, threads: 1, stateFolder: workspace().folder, ...options });
  onTestFinished(() => studio.close());
  const headers = { authorization: `Bearer ${studio.token}` };
  return { ...studio, fetch: (route, init) => fetch(studio.origin + route, { headers, ...init }) };
}

/** Call it at the top of a test file. It gives a function that opens a page, which fails the test if its script throws. */
export function browserPages() {
  let starting = null;
  // Used again, since a new window costs Chromium more than most tests do.
  const idle = [];
  afterAll(async () => (await starting)?.browser().close());
  return async (url, viewport = { width: 1000, height: 640 }) => {
    starting ??= launchChromium().then((browser) => browser.newContext());
    const page = idle.pop() ?? (await (await starting).newPage());
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('dialog', (dialog) => dialog.accept());
    page.setDefaultTimeout(60_000);
    onTestFinished(async ({ task }) => {
      if (task.result.state === 'fail') console.log(await page.locator('body').innerText());
      await page.goto('about:blank');
      for (const event of ['pageerror', 'dialog', 'request']) page.removeAllListeners(event);
      // A tab in the background is drawn slowly, so only one is kept.
      if (idle.length === 0) idle.push(page);
      else await page.close();
      expect(errors).toEqual([]);
    });
    await page.setViewportSize(viewport);
    await page.goto(url);
    return page;
  };
}

/** Waits until the server has every edit made on the page. */
export const sent = (page) => page.locator('.status-bar[aria-busy=false]').waitFor();
