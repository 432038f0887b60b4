// The studio through its real page, in a laptop's window: the starter world and the atlas, then an edit of each example.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Page } from 'playwright-core';
import { startStudio } from '../../src/studio/server/studio.ts';
import { launchChromium } from '../../test/support/chromium.ts';
import { correlationWithBake, liveLand } from '../../test/support/studio-land.ts';
import { freshOut, isWanted, median, report, timeCommand } from '../measure.ts';

const EDITS = 3;

const browser = await launchChromium();
const started = (path: string) => startStudio({ path, port: 0, stateFolder: freshOut('state') });

async function inStudio(path: string, work: (page: Page) => Promise<void>): Promise<void> {
  const studio = await started(path);
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(120_000);
  await page.goto(studio.url);
  await work(page);
  await page.close();
  await studio.close();
}

function copyOf(source: string): string {
  const copy = freshOut(basename(source));
  cpSync(source, copy, { recursive: true });
  return copy;
}

async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const startMs = performance.now();
  await work();
  return (performance.now() - startMs) / 1000;
}

async function atRest(page: Page): Promise<void> {
  await page.locator('body:has(.ground-view):not(:has([aria-busy=true]))').waitFor();
  // Software draws the last frame after it is handed over, on the cores that the next edit needs.
  await page.screenshot({ clip: { x: 700, y: 600, width: 1, height: 1 } });
}

/** Runs in the page. From the next such event until new ground has been handed to WebGL, and until nothing is left to refine. */
function timeFrom([type, settles]: [string, boolean]) {
  const view = document.querySelector('.ground-view') as HTMLElement;
  const { scene } = view.dataset;
  let [startMs, shownS] = [0, 0];
  addEventListener(type, () => (startMs = performance.now()), { once: true, capture: true });
  const result = new Promise<number[]>((resolve) => {
    const watcher = new MutationObserver(() => {
      const seconds = (performance.now() - startMs) / 1000;
      if (view.dataset.scene !== scene) shownS ||= seconds;
      if (!shownS || (settles && document.querySelector('[aria-busy=true]'))) return;
      watcher.disconnect();
      resolve([shownS, seconds]);
    });
    watcher.observe(document.body, { subtree: true, attributeFilter: ['data-scene', 'aria-busy'] });
  });
  return { result };
}

/** The median seconds until an edit is shown and, for a stroke, until it has settled. */
async function timeEdits(page: Page, endsWith: string, edit: (run: number) => Promise<unknown>): Promise<number[]> {
  const times: number[][] = [];
  for (let run = 0; run < EDITS; run++) {
    await atRest(page);
    const timer = await page.evaluateHandle(timeFrom, [endsWith, endsWith === 'pointerup'] as [string, boolean]);
    await edit(run);
    times.push(await timer.evaluate(({ result }) => result));
  }
  return [0, 1].map((stage) => median(times.map((each) => each[stage])));
}

function starterWorld(): string {
  const folder = freshOut('world');
  timeCommand(['init', 'world', folder]);
  return folder;
}

if (isWanted('starter world, a stroke')) {
  await inStudio(starterWorld(), async (page) => {
    await page.locator('.choice').filter({ hasText: 'highland' }).click();
    const [shownS, settledS] = await timeEdits(page, 'pointerup', async (run) => {
      await page.mouse.move(520 + 90 * run, 390);
      await page.mouse.down();
      await page.mouse.move(600 + 90 * run, 360, { steps: 5 });
      await page.mouse.up();
    });
    report('Starter world, a stroke to eroded land', shownS, 's');
    report('Starter world, a stroke to settled land', settledS, 's');
  });
}

if (isWanted('starter world, correlation')) {
  const folder = starterWorld();
  timeCommand(['bake', '--planet', join(folder, 'Planet.json')]);
  const { origin, token, close } = await started(folder);
  const headers = { authorization: `Bearer ${token}` };
  const send = (route: string, body: object) =>
    fetch(`${origin}/api/${route}`, { method: 'POST', headers, body: JSON.stringify(body) });
  const bake = join(folder, 'Bake_001');
  const cellM = JSON.parse(readFileSync(join(bake, 'meta.json'), 'utf8')).grid.cell_m;
  for (const stage of ['rough', 'settled']) {
    const { tiles } = await liveLand(send, stage === 'rough');
    report(
      `Starter world, correlation of ${stage} land with the bake`,
      await correlationWithBake(tiles, bake, cellM),
      '',
    );
  }
  await close();
}

if (isWanted('atlas, the first globe')) {
  await inStudio(copyOf('bench/worlds/atlas'), async (page) => {
    await page.getByLabel('The painting').waitFor();
    const firstS = await secondsOf(async () => {
      await page.getByRole('tab', { name: 'Globe' }).click();
      await page.getByLabel('The globe, satellite').waitFor();
    });
    const moreS = await secondsOf(() => page.locator('main[aria-busy=false]').waitFor());
    report('Atlas, the first globe', firstS, 's');
    report('Atlas, the finished globe', firstS + moreS, 's');
  });
}

for (const file of readdirSync('examples').filter((name) => name.endsWith('.json'))) {
  const job = `${basename(file, '.json')}, an edit to new ground`;
  if (!isWanted(job)) continue;
  await inStudio(copyOf(join('examples', file)), async (page) => {
    // Of the first layer, so that all above it must be made again.
    const seed = page.locator('[data-path$=".seed"] input').first();
    const [shownS] = await timeEdits(page, 'input', (run) => seed.fill(String(100 + run)));
    report(job, shownS, 's');
  });
}
await browser.close();
