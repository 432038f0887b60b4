/** Bakes and the globe, through the real page. */
import { readdirSync } from 'node:fs';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { browserPages } from './support/studio.ts';
import { opened } from './support/studio-hands.ts';
import { coloursOf, HEIGHT, LEGEND, MANIFEST, WIDTH } from './support/studio-world.ts';
import { DARK, GREEN } from './support/worlds.ts';

const openPage = browserPages();

test('bakes of what is on screen go to new folders, and two are shown side by side', async () => {
  const { page, text, button, field, press, told } = await opened(openPage);
  const metaOf = (name) => JSON.parse(text(`${name}/meta.json`));
  await field('Uplift').fill('0.16');
  await page.getByRole('tab', { name: 'Bake' }).click();
  await button('Draft').click();
  await told('Baked Bake_001');
  expect(metaOf('Bake_001')).toMatchObject({ status: 'complete', draft: true });
  expect([metaOf('Bake_001').legend.classes[1].uplift_mm_yr, text('legend.json')]).toEqual([0.16, LEGEND]);

  // Marks are placed on a bake only while its settings are those on screen.
  await page.getByRole('tab', { name: 'Paint' }).click();
  for (const [uplift, source] of [
    ['0.16', 'Read the terrain of Bake_001'],
    ['0.1', 'Read the painting alone'],
  ]) {
    await field('Uplift').fill(uplift);
    await press('Escape', 'o');
    await button('Generate marks').click();
    await page.getByText(source).waitFor();
    await press('o');
  }
  await page.getByRole('tab', { name: 'Bake' }).click();

  await field('Regions').fill('0, 7');
  await button('Bake').click();
  await page.locator('.field.invalid').getByText('there is no region 7').waitFor();
  await field('Regions').fill('1');
  await button('Bake').click();
  await told('Baked Bake_002');
  expect(metaOf('Bake_002')).toMatchObject({
    draft: false,
    regions: [{ solved: false }, { solved: true }],
  });

  await button('Compare with Bake_001').click();
  await button('Slope').click();
  for (const name of ['Bake_001', 'Bake_002']) await page.getByLabel(`${name}, slope`).waitFor();
  expect(await page.getByRole('list', { name: 'Key' }).count()).toBe(2);

  // A small window, since the ground is drawn in software.
  await page.setViewportSize({ width: 480, height: 260 });
  await press('v');
  const [, , heightM] = await page
    .locator('.readout dd')
    .nth(3)
    .waitFor()
    .then(() => page.locator('.readout dd').allTextContents());
  // The middle of the view is the island, which this bake left at sea level.
  expect(Number.parseFloat(heightM.replace('−', '-'))).toBeCloseTo(0, 0);
});

test('a bake lets painting go on, outlives a reload, and is listed when cancelled', async () => {
  const { page, folder, text, button, drag, told, save } = await opened(openPage, {
    // So many cells that it is still being solved at the end.
    'Planet.json': MANIFEST.replace('0.05', '0.01, "cell_m": 0.4'),
  });
  await page.getByRole('tab', { name: 'Bake' }).click();
  await button('Bake').click();
  await page.locator('.caption', { hasText: 'eroding' }).waitFor();
  await page.getByRole('tab', { name: 'Paint' }).click();
  await drag([20, 80]);
  await save();
  await page.reload();
  await page.getByRole('tab', { name: 'Bake' }).click();
  await button('Cancel').click();
  await told('Stopped. Partial_001');
  await page.getByRole('region', { name: 'Bakes' }).getByText('Partial_001').waitFor();
  expect(JSON.parse(text('Partial_001/meta.json')).status).toBe('cancelled');
  expect(readdirSync(folder).filter((name) => /^Bake|partial$/.test(name))).toEqual([]);
});

test('the globe is of what is on screen, follows the climate as it is typed, and exports each layer', async () => {
  const { page, button, field, drag, press } = await opened(openPage);
  await press('3');
  await drag([95, 50], [105, 50]);
  await press('o', '2', ']', ']', ']');
  await drag([170, 80]);
  await press('t', 't');
  await page.getByLabel('The globe, satellite').waitFor();
  const middle = async () => {
    await page.locator('main[aria-busy=false]').waitFor();
    await page.mouse.move(0, 0);
    await page.locator('canvas.map').hover();
    const [, code, celsius] = /(\w+) [^·]+ · (\d+) °C/.exec(
      await page.locator('.status-bar', { hasText: '°C' }).textContent(),
    );
    return { code, celsius: Number(celsius) };
  };
  const upland = await middle();
  await press('g');
  await field('Warming').fill('10');
  expect(await middle()).toEqual({ code: expect.stringMatching(/^A/), celsius: upland.celsius + 10 });

  const exported = async () => {
    const [download] = await Promise.all([page.waitForEvent('download'), press('x')]);
    const file = await download.path();
    const [{ width, height }, colours] = [await sharp(file).metadata(), await coloursOf(file)];
    const colourAt = (x, y) =>
      colours[Math.floor((y * height) / HEIGHT) * width + Math.floor((x * width) / WIDTH)].split(',').map(Number);
    return { name: download.suggestedFilename(), colourAt };
  };
  const layers = await page.getByRole('region', { name: 'Layers' }).getByRole('button').allTextContents();
  expect(layers.join()).toMatch(/Satellite,.*Class,Uplift,Erodibility,Drainage,Slope,Basins,Temperature,Rain,Köppen/);
  await button('Class').click();
  const classes = await exported();
  // The classes are shaded by the relief, which keeps their hues.
  const greenOverRed = ([red, green]) => green / red;
  expect([classes.name, ...[50, 30].map((y) => greenOverRed(classes.colourAt(100, y)))]).toEqual([
    'globe_class.png',
    ...[DARK, GREEN].map((rgb) => expect.closeTo(greenOverRed(rgb), 1)),
  ]);
  await field('Show the overlay').check();
  const [red, green] = (await exported()).colourAt(170, 80);
  expect([red > 180, green < 70]).toEqual([true, true]);
});
