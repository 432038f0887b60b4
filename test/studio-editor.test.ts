import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadTerrain } from '../src/index.ts';
import { browserPages, serve } from './support/studio.ts';
import { workspace } from './support/workspace.ts';

const openPage = browserPages();
/** The view is then about 200 pixels square, which software can draw quickly. */
const SMALL = { width: 760, height: 300 };
const PATIENCE = { timeout: 100_000 };

const CONFIG = `// A test site.
{
  "schema_version": 1,
  "layers": [
    // Hills.
    { "type": "noise", "stack": [{ "wavelength": 20, "amplitude": 3 /* metres */, "octaves": 2 }] },
    {
      "type": "clamp", // The lava.
      "min": 10
    }
  ],
  "outputs": [{ "type": "heightmap", "path": "site.tif", "region": { "width": 40, "height": 40, "pixel_size": 1 } }]
}
`;

const settled = (page) => page.locator('.ground-view[aria-busy=false]').waitFor();
const readout = async (page) =>
  (await page.locator('.readout dd').allTextContents()).map((text) => Number.parseFloat(text.replace('−', '-')));
const click = (page, name) => page.getByRole('button', { name, exact: true }).click();

test('edits change the view, and are saved among the comments; then it generates and exports', async () => {
  const { path } = workspace({ 'site.json': CONFIG });
  const page = await openPage((await serve(path('site.json'))).url, SMALL);
  const heightAndSlope = expect.poll(async () => (await readout(page)).slice(2), PATIENCE);
  const picture = async () => {
    await settled(page);
    return page.screenshot({ clip: { x: 300, y: 130, width: 60, height: 40 } });
  };
  await heightAndSlope.toEqual([10, 0]);
  const flat = await picture();

  await page.getByLabel('Octaves').fill('-1');
  await page.locator('[data-path="layers.0.stack.0.octaves"] [role=alert]').waitFor();
  await page.getByLabel('Octaves').fill('');
  await page.locator('.unread[data-path="layers.0.stack.0.warp_wavelength"] input').fill('7');
  await click(page, 'Remove warp wavelength');
  await page.getByLabel('Amplitude', { exact: true }).fill('4.5');
  await page.getByRole('button', { name: 'Clamp' }).click();
  await page.getByLabel('Min', { exact: true }).fill('12');
  await heightAndSlope.toEqual([12, 0]);

  await click(page, 'Move up');
  await page.getByLabel('Clamp is on').uncheck();
  expect((await picture()).equals(flat)).toBe(false);
  const [x, y, heightM] = await readout(page);

  await click(page, 'Add an output');
  await page.getByRole('button', { name: /^Preview/ }).click();
  await page.keyboard.press('Control+z');
  await click(page, 'Generate');
  await page.getByRole('dialog', { name: /^Wrote 1 file/ }).waitFor();
  expect(readFileSync(path('site.json'), 'utf8')).toBe(`// A test site.
{
  "schema_version": 1,
  "layers": [
    //off| {
    //off|   "type": "clamp", // The lava.
    //off|   "min": 12
    //off| },
    // Hills.
    { "type": "noise", "stack": [{ "wavelength": 20, "amplitude": 4.5 /* metres */ }] }
  ],
  "outputs": [{ "type": "heightmap", "path": "site.tif", "region": { "width": 40, "height": 40, "pixel_size": 1 } }]
}
`);
  expect(Math.abs((await loadTerrain(path('site.json'))).heightAt(x, y, 0.3) - heightM)).toBeLessThan(0.1);
  expect(existsSync(path('site.tif'))).toBe(true);

  await click(page, 'Close');
  await click(page, 'Export…');
  await page.getByLabel('Target').selectOption('unity');
  await page.getByLabel('Folder').fill('..');
  await click(page, 'Save and export');
  await page.locator('.field.invalid', { hasText: 'Folder' }).waitFor();
  await page.getByLabel('Folder').fill('');
  await click(page, 'Save and export');
  await page.getByRole('dialog', { name: /^Wrote/ }).waitFor();
  expect(existsSync(path('site-unity/export.json'))).toBe(true);
});

test('the browser’s WebGPU gives the ground that the server does, from the same input files', async () => {
  const config = {
    schema_version: 1,
    layers: [{ type: 'craters', generate: false, manual_file: 'craters.csv' }],
    outputs: [{ type: 'heightmap', path: 'site.tif', region: { width: 40, height: 40, pixel_size: 1 } }],
  };
  const { path } = workspace({ 'site.json': config, 'craters.csv': 'x,y,diameter\n3,0,24\n' });
  const page = await openPage((await serve(path('site.json'))).url, SMALL);
  await page.locator('.readout').waitFor();
  await settled(page);
  const onServer = await readout(page);
  expect(onServer[2]).toBeLessThan(-1);

  const sizesAsked = new Set();
  page.on('request', (request) => request.url().endsWith('/tiles') && sizesAsked.add(request.postDataJSON().cells));
  await click(page, 'GPU');
  await page.locator('.ground-view[data-scene="2"][aria-busy=false]').waitFor();
  expect(await page.getByRole('button', { name: 'GPU' }).getAttribute('aria-pressed')).toBe('true');
  expect(sizesAsked).not.toContain(128);
  expect(await readout(page)).toEqual(onServer.map((figure) => expect.closeTo(figure, 0.5)));
});
