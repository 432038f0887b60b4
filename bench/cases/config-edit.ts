// From a keystroke in the layer editor until a draft of the new ground has been handed to WebGL, in a laptop's window.
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { startStudio } from '../../src/studio/server/studio.ts';
import { launchChromium } from '../../test/support/chromium.ts';
import { paceFactor, report, scratchFolder } from '../measure.ts';

const SCENES = ['landing-site', 'mars-dunes', 'rubble-pile', 'whole-moon', 'mars-valleys'];
const EDITS = 5;

/** Runs in the page. */
function timeEdit(seed: number): Promise<number> {
  const view = document.querySelector('.ground-view') as HTMLElement;
  const input = document.querySelector('[data-path$=".seed"] input') as HTMLInputElement;
  const startMs = performance.now();
  input.value = String(seed);
  input.dispatchEvent(new Event('input'));
  return new Promise((resolve) =>
    new MutationObserver(() => resolve((performance.now() - startMs) / 1000)).observe(view, {
      attributeFilter: ['data-scene'],
    }),
  );
}

const folder = scratchFolder();
const browser = await launchChromium();
for (const name of SCENES) {
  const path = join(folder, `${name}.json`);
  copyFileSync(`examples/${name}.json`, path);
  const studio = await startStudio({ path, port: 0 });
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
  page.setDefaultTimeout(300_000);
  await page.goto(studio.url);
  const seconds: number[] = [];
  for (let edit = 0; edit < EDITS; edit++) {
    await page.locator('.ground-view[aria-busy=false]').waitFor();
    // Software draws the last frame after it is handed over, on the cores that the next edit needs.
    await page.screenshot();
    seconds.push(await page.evaluate(timeEdit, 100 + edit));
  }
  await page.close();
  await studio.close();
  const median = seconds.sort((a, b) => a - b)[EDITS >> 1];
  report(`${name}, an edit to coarse ground, here`, median, 's');
  report(`${name}, at the reference pace`, median * paceFactor(), 's', { atMost: 0.3 });
}
await browser.close();
