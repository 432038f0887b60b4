/** The studio's server, in this process, and its page, in one browser for all the tests of a file. */
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { startStudio } from '../../src/studio/server/studio.ts';

/** Serves a manifest, config or folder on a free port until the test ends. */
export async function serve(path, options = {}) {
  const studio = await startStudio({ path, port: 0, threads: 1, ...options });
  onTestFinished(() => studio.close());
  return studio;
}

export const launchChromium = () =>
  chromium.launch({
    executablePath: process.env.PATH.split(delimiter)
      .map((folder) => join(folder, 'chromium'))
      .find(existsSync),
    // With no GPU, WebGL is drawn in software, and all else is quicker without it.
    args: ['--enable-unsafe-swiftshader', '--disable-gpu-compositing', '--disable-accelerated-2d-canvas'],
  });

/** Call it at the top of a test file. It gives a function that opens a page, which fails the test if its script throws. */
export function browserPages() {
  let starting = null;
  afterAll(async () => (await starting)?.browser().close());
  return async (url, viewport = { width: 1000, height: 640 }) => {
    starting ??= launchChromium().then((browser) => browser.newContext());
    const page = await (await starting).newPage();
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('dialog', (dialog) => dialog.accept());
    page.setDefaultTimeout(40_000);
    onTestFinished(async () => {
      await page.close();
      expect(errors).toEqual([]);
    });
    await page.setViewportSize(viewport);
    await page.goto(url);
    return page;
  };
}

/** Waits until the server has every edit made on the page. */
export const sent = (page) => page.locator('.status-bar[aria-busy=false]').waitFor();
