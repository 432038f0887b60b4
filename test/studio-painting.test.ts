/** A painted world through the real page. What counts is what reaches the disk. */
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { JsonDocument } from '../src/core/input/document.ts';
import { browserPages, sent, serve } from './support/studio.ts';
import { accessFaults } from './support/studio-access.ts';
import { handsOn, opened } from './support/studio-hands.ts';
import { FOREST, LEGEND, MANIFEST, studioWorld, TOWN, WIDTH } from './support/studio-world.ts';
import { workspace } from './support/workspace.ts';
import { DARK, differences, GREEN, SEA } from './support/worlds.ts';

const openPage = browserPages();

const at = (x, y) => y * WIDTH + x;
const countOf = (colours, rgb) => colours.filter((colour) => colour === `${rgb}`).length;

test('a stroke crosses the seam in exact colours, is undone and redone, and is saved to a new file', async () => {
  const { page, path, text, colours, drag, press, button, save } = await opened(openPage);
  const [bytes, first] = [readFileSync(path('Isle.png')), await colours('Isle.png')];
  await press('3', ']');
  await drag([190, 80], [205, 80]);
  await press('Control+z');
  await button('Saved').waitFor();
  await press('Control+Shift+z');
  await drag([20, 60], [40, 60]);
  await press('Control+z');
  const drawn = () => {
    const canvas = document.querySelector('canvas.map');
    const row = canvas.height / 2 + (30.5 * (canvas.width - 40)) / 200;
    return canvas.getContext('2d').getImageData(24, row, 1, 1).data.join() === '68,170,102,255';
  };
  await page.waitForFunction(drawn);
  await save();

  const saved = await colours('Isle_001.png');
  const row = saved.slice(at(0, 80), at(0, 81));
  expect([...row.slice(190), ...row.slice(0, 5)]).toEqual(Array(15).fill(`${DARK}`));
  expect(new Set(row.slice(10, 60))).toEqual(new Set([`${SEA}`]));
  expect([78, 82, 77, 83].map((y) => saved[at(0, y)])).toEqual([DARK, DARK, SEA, SEA].map(String));
  expect(differences(saved, first)).toBe(countOf(saved, DARK));
  expect(saved[at(30, 60)]).toBe(`${SEA}`);
  expect(readFileSync(path('Isle.png'))).toEqual(bytes);
  expect(text('Planet.json')).toBe(MANIFEST.replace('Isle.png', 'Isle_001.png'));

  await press('g');
  await drag([2, 80]);
  await press('2');
  await drag([2, 80]);
  await save();
  const filled = await colours('Isle_002.png');
  expect(filled).toEqual(saved.map((colour) => (colour === `${DARK}` ? `${GREEN}` : colour)));
  expect(await colours('Isle_001.png')).toEqual(saved);
});

test('the other buttons pan, the wheel zooms and Alt picks, none of them paints, and an overlay can be started', async () => {
  const { page, text, drag, moveTo, press, button, brush } = await opened(openPage, {
    'Planet.json': MANIFEST.replace('"overlay_legend": "marks.json",', ''),
  });
  const eastKm = async (place) => {
    await moveTo(place);
    return Number(/([\d.]+) km east/.exec(await page.locator('.status-bar').textContent())[1]);
  };
  await drag([100, 50], [120, 50], 'right');
  await drag([100, 50], [120, 50], 'middle');
  await page.keyboard.down('Shift');
  await drag([100, 50], [120, 50]);
  await page.keyboard.up('Shift');
  expect(await eastKm([10, 50])).toBeCloseTo(1.5, 1);
  await press('0');
  await moveTo([100, 50]);
  await page.mouse.wheel(0, -300);
  await expect.poll(() => eastKm([180, 50]), { timeout: 60_000 }).toBeCloseTo(1 + 0.8 / 1.25 ** 3, 1);
  await page.keyboard.down('Alt');
  await drag([195, 50]);
  await page.keyboard.up('Alt');
  expect(await brush('ocean').getAttribute('aria-pressed')).toBe('true');
  expect(await button('Undo').isDisabled()).toBe(true);

  await press('o');
  await button('Start an overlay').click();
  await brush('forest').waitFor();
  expect(text('Planet.json')).toContain('"overlay_legend": "Isle.overlay.json"');
});

test('a plan reads what is on screen and follows a rate as it is typed; saving keeps every comment', async () => {
  const { page, folder, text, button, field, brush, drag, press, told, save } = await opened(openPage);
  const plan = page.getByRole('region', { name: 'Plan', exact: true });
  await drag([190, 80], [205, 80]);
  await press('p');
  await plan.getByText('in 3 regions').waitFor();
  await plan.getByText('the edges agree').waitFor();
  await button('Uplift').click();
  await page.getByLabel('The uplift map').waitFor();

  // tan(divide) = 2 × rate.
  await field('Uplift').fill('0.2');
  const angles = (await brush('lowland').textContent()).match(/[\d.]+°/g);
  expect(angles).toEqual([expect.any(String), '21.8°']);
  await plan.getByRole('row', { name: new RegExp(`lowland .* ${angles.join(' ')}`) }).waitFor();
  await plan.getByText('Only the numbers redone').waitFor();
  await page.getByRole('list', { name: 'Key' }).getByText('0 mm/yr', { exact: true }).waitFor();

  await field('Erodibility').fill('-1');
  await page.locator('.field.invalid', { hasText: 'Erodibility' }).getByRole('alert').waitFor();
  await press('Control+s');
  await told('k_mult');
  expect([readdirSync(folder).length, text('legend.json')]).toEqual([4, LEGEND]);
  await field('Erodibility').fill('');

  await field('Coast jitter').fill('3');
  await page.getByText('Shores move by up to 0.03 km').waitFor();
  await press('Escape', 'Escape', 'r');
  await page.getByLabel('The painting').waitFor();
  const seed = await field('Seed').inputValue();
  await save();
  expect(seed).not.toBe('1');
  expect(text('legend.json')).toBe(LEGEND.replace('0.08', '0.2'));
  expect(text('Planet.json')).toBe(
    MANIFEST.replace('"seed": 1', `"seed": ${seed}`).replace('_px": 0', '_px": 3').replace('Isle.', 'Isle_001.'),
  );
});

test('a class is added and painted, another renamed wherever it is named, and names stay text', async () => {
  const name = '<img src=x onerror="throw 1">';
  const { page, text, colours, button, field, brush, drag, press, save, terrane } = await opened(openPage);
  await brush('highland').click();
  await field('Name').fill('lowland');
  await page.getByText('that name is taken').waitFor();
  await field('Name').fill('peaks');
  await button('Add a class').click();
  await field('Name').fill(name);
  await drag([90, 50], [110, 50]);
  await field('Colour').fill('#aa3366');
  await button('Class').click();
  await page.getByRole('list', { name: 'Key' }).getByText(name).waitFor();
  await page.getByRole('cell', { name }).waitFor();
  expect(await page.locator('.body img').count()).toBe(0);
  await press('Escape');
  await save();

  expect((await colours('Isle_001.png'))[at(100, 50)]).toBe('170,51,102');
  expect(JSON.parse(text('marks.json')).marks[0].generate.not_classes).toEqual(['peaks']);
  const { classes } = JSON.parse(terrane(['plan', '--json']).stdout);
  expect(classes.map((each) => [each.name, each.share > 0])).toEqual([
    ['ocean', true],
    ['lowland', true],
    ['peaks', false],
    [name, true],
  ]);
});

test('unsaved work survives a reload, and a file changed on disk is replaced only when asked', async () => {
  const { page, text, write, colours, button, field, drag, press, told } = await opened(openPage);
  await drag([20, 80]);
  await field('Uplift').fill('0.1');
  await sent(page);
  await page.reload();
  expect(await field('Uplift').inputValue()).toBe('0.1');

  const theirs = LEGEND.replace('0.08', '0.05');
  write('legend.json', theirs);
  await press('Control+s');
  await page.getByRole('dialog').getByText('legend.json').waitFor();
  expect([text('legend.json'), text('Planet.json')]).toEqual([theirs, MANIFEST]);
  await Promise.all([page.waitForEvent('load'), button('Load from disk').click()]);
  expect(await field('Uplift').inputValue()).toBe('0.05');

  await field('Uplift').fill('0.3');
  write('legend.json', LEGEND);
  await press('Control+s');
  await button('Save mine').click();
  await told('Saved Isle_001.png');
  expect(text('legend.json')).toBe(LEGEND.replace('0.08', '0.3'));
  expect((await colours('Isle_001.png'))[at(20, 80)]).toBe(`${GREEN}`);
});

test('of two tabs, neither undoes the work of the other unasked', async () => {
  const first = await opened(openPage);
  const second = handsOn(await openPage(first.url));
  await second.field('Uplift').fill('0.1');
  await second.drag([20, 80]);
  await sent(second.page);
  await first.field('Erodibility').fill('2');
  await first.button('Take the other version').click();
  await expect.poll(() => first.field('Uplift').inputValue(), { timeout: 60_000 }).toBe('0.1');
  await first.drag([40, 80]);
  await first.button('Keep mine').click();
  const painting = await first.onScreen('painting');
  expect([painting[at(20, 80)], painting[at(40, 80)]]).toEqual([SEA, GREEN].map(String));
});

test('Generate marks replaces only its own last draft, and is undone in one step', async () => {
  const { page, text, colours, button, drag, press, told, save, onScreen } = await opened(openPage);
  await press('o', ']', ']', ']', ']', ']');
  await drag([80, 40], [120, 40]);
  await press('2');
  await drag([80, 60], [120, 60]);
  await press('e');
  await drag([100, 60]);
  const byHand = await onScreen('overlay');
  expect([at(100, 40), at(90, 60), at(100, 60)].map((pixel) => byHand[pixel])).toEqual([`${FOREST}`, `${TOWN}`, '']);

  const generate = async () => {
    await button('Generate marks').click();
    await told('Marks generated');
    return onScreen('overlay');
  };
  const [first, second] = [await generate(), await generate()];
  await page.getByText('Read the painting alone').waitFor();
  for (const draft of [first, second]) {
    expect(byHand.filter((colour, pixel) => colour && draft[pixel] !== colour)).toEqual([]);
    expect(countOf(draft, FOREST)).toBeGreaterThan(countOf(byHand, FOREST) + 500);
  }
  expect(first.filter((colour, pixel) => colour && !second[pixel]).length).toBeGreaterThan(0);
  await press('Control+z');
  await save();
  expect(await colours('Isle.overlay_001.png')).toEqual(first);
  expect(text('Planet.json')).toContain('"overlay": "Isle.overlay_001.png"');
  expect(text('Planet.json')).toContain('"template": "Isle.png", // the first sketch');
});

test('an empty folder offers the presets; a new world opens, and asks nothing of the internet', async () => {
  const { folder, path } = workspace();
  const { url, origin } = await serve(folder);
  const { page, field, brush, press } = handsOn(await openPage(url));
  const origins = new Set();
  page.on('request', (request) => origins.add(new URL(request.url()).origin));
  await page.getByRole('button', { name: /Painted world/ }).click();
  await field('Folder').fill('a/b');
  await press('Enter');
  await page.getByRole('alert').waitFor();
  await field('Folder').fill('My world');
  await press('Enter');
  await page.getByRole('tab', { name: 'Overlay' }).click();
  await brush('forest').waitFor();
  expect(readdirSync(path('My world/Templates'))).toEqual(['World.legend.json', 'World.overlay.json', 'World.png']);
  expect([...origins]).toEqual([origin]);
});

test('in a browser, a page at a named origin reads the legend and can start nothing', async () => {
  const site = createServer((_request, response) => response.end('another tool')).listen(0, '127.0.0.1');
  onTestFinished(() => site.close().closeAllConnections());
  await once(site, 'listening');
  const origin = `http://127.0.0.1:${site.address().port}`;
  const studio = await serve((await studioWorld()).folder, { allowedOrigins: [origin] });
  const seen = await (await openPage(origin)).evaluate(async (base) => {
    await fetch(`${base}/api/world/bakes`, { method: 'POST', mode: 'no-cors', body: '{}' }).catch(() => {});
    const read = (route) =>
      fetch(base + route).then(
        (reply) => reply.json(),
        () => 'refused',
      );
    return [(await read('/world/legend.json')).classes.length, await read('/api/session')];
  }, studio.origin);
  expect(seen).toEqual([3, 'refused']);
  expect(await (await studio.fetch('/api/job')).json()).toBeNull();
});

test('the keyboard paints, and Settings give a world a layer, a surface and another shape', async () => {
  const { page, button, field, brush, press, save, text, onScreen } = await opened(openPage);
  await brush('highland').click();
  await page.locator('canvas.map').focus();
  await press('Enter');
  expect((await onScreen('painting'))[50 * WIDTH + 100]).toBe(DARK.join());
  await page.getByText('Size, patterns and regions').click();
  await field('Shape').selectOption('flat');

  await page.getByRole('tab', { name: 'Settings' }).click();
  await button('Add a layer').click();
  await page.getByRole('button', { name: /^Dunes/ }).click();
  await field('Wind azimuth').fill('45');
  await page.getByRole('button', { name: /^Classes/ }).click();
  await field('Use classes').check();
  await field('1').selectOption('lowland');
  await page.locator('.readout').waitFor();
  expect(await accessFaults(page)).toEqual([]);
  await page.getByRole('button', { name: /^Surface/ }).click();
  await field('Use surface').check();
  await page.getByRole('button', { name: /^Colours/ }).click();
  await field('Grass').fill('#102030');
  await button('lowland').click();
  await field('Repose').fill('200');
  await page.locator('.inspector').getByText('at most 89').first().waitFor();
  await field('Repose').fill('30');
  await save();

  const { planet, pipeline, surface } = JsonDocument.of(text('Planet.json')).value;
  expect([planet.shape, planet.width_km, planet.circumference_km]).toEqual(['flat', 2, undefined]);
  expect(pipeline.detail.layers).toEqual([{ type: 'dunes', wind_azimuth: '45deg', classes: ['lowland'] }]);
  expect(surface).toEqual({ colours: { grass: [16, 32, 48] } });
  expect(text('legend.json')).toContain('"repose_deg": 30 }, // pasture');
});
