// The studio through its real page, in a laptop's window: the atlas as it is painted, tuned and baked, then config edits.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { startStudio } from '../../src/studio/server/studio.ts';
import { launchChromium } from '../../test/support/chromium.ts';
import { report, scratchFolder } from '../measure.ts';

const SCENES = [
  'landing-site',
  'mars-dunes',
  'lunar-pole',
  'layered-buttes',
  'rubble-pile',
  'whole-moon',
  'mars-valleys',
  'earth-like',
];
const EDITS = 5;

const folder = scratchFolder();
const browser = await launchChromium();

async function inStudio(source: string, name: string, work: (page: Page) => Promise<void>): Promise<void> {
  cpSync(source, join(folder, name), { recursive: true });
  const studio = await startStudio({ path: join(folder, name), port: 0 });
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(120_000);
  await page.goto(studio.url);
  await work(page);
  await page.close();
  await studio.close();
}

async function medianOf(time: (run: number) => Promise<number>): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < EDITS; run++) times.push(await time(run));
  return times.sort((a, b) => a - b)[EDITS >> 1];
}

async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const startMs = performance.now();
  await work();
  return (performance.now() - startMs) / 1000;
}

const nextFrame = (page: Page) => page.evaluate(() => new Promise(requestAnimationFrame));
const allSent = (page: Page) => page.locator('.status-bar[aria-busy=false]').waitFor();

/** The events of a brisk stroke, of 15 screen pixels a frame, that ends across the seam. */
const strokeOn = ({ mouse }: Page, y: number) => [
  () => mouse.move(850, y).then(() => mouse.down()),
  ...Array.from({ length: 20 }, (_, step) => () => mouse.move(865 + 15 * step, y + 30 * Math.sin(step / 3))),
  () => mouse.up(),
];

/** The script time of the slowest of a stroke's frames, by the browser's own count. */
async function slowestFrameMs(page: Page, y: number): Promise<number> {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const scriptMs = async () => {
    const { metrics } = await session.send('Performance.getMetrics');
    return 1000 * Number(metrics.find(({ name }) => name === 'ScriptDuration')?.value);
  };
  let slowestMs = 0;
  for (const event of strokeOn(page, y)) {
    const beforeMs = await scriptMs();
    await event();
    await nextFrame(page);
    slowestMs = Math.max(slowestMs, (await scriptMs()) - beforeMs);
  }
  await session.detach();
  return slowestMs;
}

/** Runs in the page. From a keystroke until the plan's new map has arrived and been decoded. */
function timeReplan(input: HTMLInputElement, rate: number): Promise<number> {
  const [decode, startMs] = [createImageBitmap, performance.now()];
  input.value = String(rate);
  input.dispatchEvent(new Event('input'));
  return new Promise((resolve) => {
    window.createImageBitmap = (blob: ImageBitmapSource) => {
      window.createImageBitmap = decode;
      return decode(blob).finally(() => resolve((performance.now() - startMs) / 1000));
    };
  });
}

/** Runs in the page. From a keystroke until a draft of the new ground has been handed to WebGL. */
function timeEdit(input: HTMLInputElement, seed: number): Promise<number> {
  const view = document.querySelector('.ground-view') as HTMLElement;
  const startMs = performance.now();
  input.value = String(seed);
  input.dispatchEvent(new Event('input'));
  return new Promise((resolve) =>
    new MutationObserver(() => resolve((performance.now() - startMs) / 1000)).observe(view, {
      attributeFilter: ['data-scene'],
    }),
  );
}

await inStudio('bench/worlds/atlas', 'atlas', async (page) => {
  const tab = (name: string) => page.getByRole('tab', { name, exact: true }).click();
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  await page.getByLabel('The painting').waitFor();
  report("a stroke's slowest frame", await medianOf((run) => slowestFrameMs(page, 320 + 70 * run)), 'ms');
  for (let run = 0; run < EDITS; run++) await page.keyboard.press('Control+z');
  await allSent(page);

  const globe = () => tab('Globe').then(() => page.getByLabel('The globe, satellite').waitFor());
  report('the first globe', await secondsOf(globe), 's');

  await tab('Paint');
  await button('Uplift').click();
  await page.getByLabel('The uplift map').waitFor();
  const uplift = page.getByLabel('Uplift', { exact: true });
  report('a new rate to its map', await medianOf((run) => uplift.evaluate(timeReplan, (9 + run) / 100)), 's');
  await button('Uplift').click();
  const globeAgain = () => globe().then(() => page.locator('main[aria-busy=false]').waitFor());
  report('the globe again, after that change', await secondsOf(globeAgain), 's');

  await tab('Bake');
  await button('Bake').click();
  await page.getByLabel('Baking, preview').waitFor();
  await tab('Paint');
  const waitsS: number[] = [];
  for (const event of strokeOn(page, 450)) waitsS.push(await secondsOf(() => event().then(() => nextFrame(page))));
  report('during a bake, longest wait for a frame', 1000 * Math.max(...waitsS), 'ms');
  report('during a bake, a stroke reaches the server', await secondsOf(() => allSent(page)), 's');
  await button('Cancel').click();
  await page.getByText('Stopped.').waitFor();
});

for (const name of SCENES) {
  await inStudio(`examples/${name}.json`, `${name}.json`, async (page) => {
    const edit = async (run: number) => {
      await page.locator('.ground-view[aria-busy=false]').waitFor();
      // Software draws the last frame after it is handed over, on the cores that the next edit needs.
      await page.screenshot();
      const seed = page.locator('[data-path$=".seed"] input').first();
      return seed.evaluate(timeEdit, 100 + run);
    };
    report(`${name}, edit to ground`, await medianOf(edit), 's');
  });
}
await browser.close();
