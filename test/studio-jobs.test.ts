/** Both whole jobs, with no command line: a drawn map to an engine's files, and a DEM to a simulator's. */
import { readdirSync, readFileSync } from 'node:fs';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { JsonDocument } from '../src/core/input/document.ts';
import { siteCrs } from '../src/formats/geotiff/crs.ts';
import { demOf, MOON } from './support/sites.ts';
import { browserPages, serve } from './support/studio.ts';
import { accessFaults } from './support/studio-access.ts';
import { handsOn } from './support/studio-hands.ts';
import { HEIGHT, WIDTH } from './support/studio-world.ts';
import { workspace } from './support/workspace.ts';
import { disc, imageOf, paint } from './support/worlds.ts';

const openPage = browserPages();

const expectAccessible = async (page) => expect.soft(await accessFaults(page)).toEqual([]);

async function dropped(name, bytes, viewport) {
  const { folder, path } = workspace();
  const hands = handsOn(await openPage((await serve(folder)).url, viewport));
  const dataTransfer = await hands.page.evaluateHandle(
    ([name, bytes]) => {
      const data = new DataTransfer();
      data.items.add(new File([Uint8Array.fromBase64(bytes)], name));
      return data;
    },
    [name, Buffer.from(bytes).toString('base64')],
  );
  await hands.page.dispatchEvent('main', 'drop', { dataTransfer });
  await hands.field('Folder').waitFor();
  return { ...hands, path, json: (file) => JsonDocument.of(readFileSync(path(file), 'utf8')).value };
}

async function dragOver(page, locator, from, to = from) {
  const box = await locator.boundingBox();
  const moveTo = ([across, down]) => page.mouse.move(box.x + across * box.width, box.y + down * box.height);
  await moveTo(from);
  await page.mouse.down();
  await moveTo(to);
  await page.mouse.up();
}

const figuresOf = async (page) =>
  (await page.locator('.readout dd').allTextContents()).map((text) =>
    Number.parseFloat(text.replace('−', '-').replace(',', '')),
  );

test('a drawn map is checked, painted on with the land in view, baked, and exported for Unity', async () => {
  const [island, middle] = [disc(WIDTH, 100, 50, 40), disc(WIDTH, 100, 50, 20)];
  const map = paint(WIDTH, HEIGHT, (x, y) =>
    middle(x, y) ? [200, 170, 90] : island(x, y) ? [110, 170, 80] : [60, 120, 200],
  );
  const { page, path, json, field, button, drag, press, told } = await dropped(
    'My isle.png',
    await imageOf(map).png().toBuffer(),
  );
  await expectAccessible(page);
  await field('Width').fill('12');
  await button('Create').click();
  await page.getByRole('region', { name: 'Check the classes' }).waitFor();
  await drag([100, 50]);
  await button('lake').click();
  await button('Done').click();
  await told('Saved My isle.legend.json');
  const { classes } = json('My isle/Templates/My isle.legend.json');
  expect(classes.filter(({ lake }) => lake).map(({ rgb }) => rgb)).toEqual([[200, 170, 90]]);

  await button('Add a class').click();
  await field('Start from').selectOption('mountains');
  await field('Summits').fill('800');
  await expectAccessible(page);
  await field('Brush size').fill('4');
  await drag([100, 57]);
  await press('v');
  // The view's middle is a little south of the map's, and was under the lake.
  await expect.poll(async () => (await figuresOf(page))[2], { timeout: 60_000 }).toBeGreaterThan(300);
  await press('Control+z');
  await expect.poll(async () => (await figuresOf(page))[2], { timeout: 60_000 }).toBeLessThan(300);

  await button('Export…').click();
  await told('Bake the world first');
  await button('Draft').click();
  await told('Baked Bake_001');
  await expectAccessible(page);
  await button('Export…').click();
  await field('Target').selectOption('unity');
  await dragOver(page, page.getByLabel('The ground from above'), [0.35, 0.4], [0.4, 0.5]);
  await field('Spacing').fill('10');
  const area = await Promise.all(['Centre x', 'Centre y', 'Width', 'Height'].map((name) => field(name).inputValue()));
  expect(area.map(Number)).toEqual([4500, -2700, 600, 600].map((metres) => expect.closeTo(metres, -2)));
  await button('Save and export').click();
  await page
    .getByRole('dialog', { name: /^Wrote/ })
    .getByText(`In ${path('My isle/Bake_001-unity')}`, { exact: true })
    .waitFor();
  expect(json('My isle/Bake_001-unity/export.json').target).toBe('unity');
});

test('a heightmap becomes a world with its coast', async () => {
  const greys = Uint8Array.from({ length: 100 * 50 }, (_, cell) => 2 * (cell % 100));
  const bytes = await sharp(greys, { raw: { width: 100, height: 50, channels: 1 } })
    .png()
    .toBuffer();
  const { page, field, button, press } = await dropped('ramp.png', bytes);
  await field('Black is').fill('-100');
  await field('White is').fill('410');
  await field('Width').fill('2');
  await button('Create').click();
  await page.getByLabel('The painting').waitFor();
  await press('p');
  // Grey 50, a quarter of the way across, is at 0 m.
  await page
    .getByRole('region', { name: 'Plan', exact: true })
    .getByText(/^7[45]%, in 1 region/)
    .waitFor();
});

test('a site is picked on a DEM, lit by date, walked, measured, and exported for Gazebo', async () => {
  // A slope of one in ten, rising east from Apollo 11's site.
  const crs = siteCrs([MOON.radius, MOON.radius], [23.47, 0.67]);
  const dem = await demOf({ left: -1000, top: 1000, cell: 20, width: 100, height: 100, crs }, (x) => x / 10);
  const { page, path, json, field, button, press, save } = await dropped('tranquility.tif', dem, {
    width: 900,
    height: 480,
  });
  await page.getByText('2 km wide, on the Moon').waitFor();
  await dragOver(page, page.getByAltText('tranquility.tif'), [0.75, 0.5]);
  await button('Create').click();
  await page.locator('.outline').waitFor();
  expect(json('tranquility/site.json').site).toEqual({
    latitude: expect.closeTo(0.67, 3),
    longitude: expect.closeTo(23.47 + 500 / 30_323, 3),
  });
  // Bare ground is quick to draw in software.
  while ((await page.getByRole('region', { name: 'Layers' }).locator('li').count()) > 0) await button('Remove').click();
  await page.getByRole('region', { name: 'Albedo' }).getByRole('checkbox').uncheck();
  await page.locator('.readout').waitFor();
  await expectAccessible(page);

  await field("The sun's date, in UTC").fill('1969-07-20T20:17:39Z');
  await press('Enter');
  await expect.poll(() => field('Sun elevation').inputValue(), { timeout: 60_000 }).toBe('11');
  await button('Profile across the view').click();
  const [lengthM, lowM, highM] = (await page.locator('.profile figcaption').textContent()).match(/[\d.]+/g).map(Number);
  expect((highM - lowM) / lengthM).toBeCloseTo(0.1, 2);
  // A slope of 5.7° is safe, and on the equator the sun is up for half of a month.
  await button('Hazards').click();
  await page.getByText('Here: 5.7°, 0.00 m rough').waitFor();
  await expectAccessible(page);
  await button('Light').click();
  await page.getByText(/Sunlight from 1969-07-20 to 1969-08-19.*Here: lit (49|50)%/).waitFor();
  await page.locator('.site-map').getByText('no mountain beyond it casts shade').waitFor();
  await button('Light').click();
  await button('Walk at eye height').click();
  await page.locator('[aria-label="Walk at eye height"][aria-pressed=true]').waitFor();
  await press('d', 'd', 'd');
  await expect.poll(async () => (await figuresOf(page))[0], { timeout: 60_000 }).toBeCloseTo(2.9, 0);

  // A larger region is another layout of tiles, and the camera stays.
  await page.getByRole('button', { name: /^Heightmap/ }).click();
  const scene = await page.locator('.ground-view').getAttribute('data-scene');
  await field('Width').fill('600');
  await page.locator(`.ground-view:not([data-scene="${scene}"])`).waitFor();
  expect((await figuresOf(page))[0]).toBeCloseTo(2.9, 0);
  await save();
  // Far off there are few tiles to make and draw, while the export runs.
  await press('Escape', '0');

  await button('Export…').click();
  const form = page.getByRole('dialog');
  await field('Target').selectOption('gltf');
  await form.getByText('More options').click();
  // Gazebo would refuse this.
  await field('Horizon').fill('1');
  await field('Target').selectOption('gazebo');
  await field('Gravity').fill('1,5');
  await field('Height 0 is the').selectOption('ground');
  await form.getByLabel('Width').fill('32');
  await expectAccessible(page);
  await button('Save and export').click();
  await page.getByRole('dialog', { name: /^Wrote/ }).waitFor();
  const world = readdirSync(path('tranquility/site-gazebo')).find((name) => /\.(sdf|world)$/.test(name));
  expect(readFileSync(path(`tranquility/site-gazebo/${world}`), 'utf8')).toContain('<gravity>0 0 -1.5</gravity>');
  await expectAccessible(page);
});
