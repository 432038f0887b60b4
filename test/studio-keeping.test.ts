/** No edit is lost or changed unasked: through crashes, a full disk, slips of the hand and other tabs. */
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { JsonDocument } from '../src/core/input/document.ts';
import { browserPages, sent, serve } from './support/studio.ts';
import { handsOn, opened } from './support/studio-hands.ts';
import { coloursOf, FOREST, LEGEND, MANIFEST, studioWorld, WIDTH } from './support/studio-world.ts';
import { COMMAND, workspace } from './support/workspace.ts';
import { DARK, GREEN, SEA } from './support/worlds.ts';

const openPage = browserPages();
const at = (x, y) => y * WIDTH + x;
const parsed = (text) => JsonDocument.of(text).value;

/** The real command, which can be killed and started again on the same port. */
function command(cwd) {
  const env = { ...process.env, XDG_STATE_HOME: workspace().folder };
  let [child, port] = [null, '0'];
  onTestFinished(() => child?.kill('SIGKILL'));
  return {
    async start(...args) {
      child = spawn(process.execPath, [COMMAND, 'studio', ...args, '--port', port, '--json'], { cwd, env });
      const { url } = JSON.parse(await once(child.stdout, 'data'));
      port = new URL(url).port;
      return url;
    },
    crash: () => child.kill('SIGKILL') && once(child, 'exit'),
    /** From now on, no file of its own can grow past this size. */
    fillDisk: (bytes) => execFileSync('prlimit', ['--pid', `${child.pid}`, `--fsize=${bytes}:`]),
  };
}

test('work outlasts a crash of both sides, and a full disk, and Saved means on disk', async () => {
  // The manifest, which is written last, is the one file that will not fit.
  const manifest = `// ${'Notes. '.repeat(1500)}\n${MANIFEST}`;
  const { folder, path, text } = await studioWorld({ 'Planet.json': manifest });
  const studio = command(folder);
  const url = await studio.start();
  const { page, field, button, drag, press, told, save } = handsOn(await openPage(url));
  await drag([20, 80]);
  await field('Uplift').fill('0.1');
  await sent(page);
  await studio.crash();
  await page.goto('about:blank');
  await page.goto(await studio.start());
  await told('Unsaved changes are as you left them');
  expect(await field('Uplift').inputValue()).toBe('0.1');

  studio.fillDisk(8000);
  await press('Control+s');
  await told(/^Not saved.*Planet\.json/);
  expect([readdirSync(folder).length, text('legend.json'), text('Planet.json')]).toEqual([4, LEGEND, manifest]);

  // Now not even the unsaved work can be kept, and only the page has it.
  studio.fillDisk(0);
  await drag([30, 80]);
  await field('Uplift').fill('0.2');
  await sent(page);
  await studio.crash();
  await studio.start();
  await press('Control+s');
  for (const name of ['painting', 'legend.json']) {
    await page.getByRole('dialog').waitFor();
    expect(await page.getByRole('dialog').textContent(), name).toContain('while the studio was stopped');
    const question = await page.getByRole('dialog').elementHandle();
    await button('Keep mine').click();
    await question.waitForElementState('hidden');
  }
  await told('Saved Isle_001.png');
  const saved = await coloursOf(path('Isle_001.png'));
  expect([saved[at(20, 80)], saved[at(30, 80)], text('legend.json')]).toEqual([
    `${GREEN}`,
    `${GREEN}`,
    LEGEND.replace('0.08', '0.2'),
  ]);

  // A run that has kept nothing is given all of it again, with no question.
  studio.fillDisk(0);
  await drag([40, 80]);
  await field('Uplift').fill('0.3');
  await sent(page);
  await studio.crash();
  await studio.start();
  await save();
  expect([(await coloursOf(path('Isle_002.png')))[at(40, 80)], text('legend.json')]).toEqual([
    `${GREEN}`,
    LEGEND.replace('0.08', '0.3'),
  ]);
});

test('a folder lists its projects; a page outlives a restart, and never acts on another project', async () => {
  const world = await studioWorld();
  const files = readdirSync(world.folder).map((name) => [`Isle/${name}`, readFileSync(world.path(name))]);
  const { folder, path } = workspace({
    ...Object.fromEntries(files),
    'moon.json': { schema_version: 1 },
    'notes.json': '{',
  });
  const stateFolder = workspace().folder;
  let studio = await serve(folder, { stateFolder });
  const restart = async (opens) => {
    await studio.close();
    studio = await serve(opens, { stateFolder, port: Number(new URL(studio.url).port) });
  };
  const { page, field, button, press, told, save } = handsOn(await openPage(studio.url));
  await page.getByRole('button', { name: /^moon\.json/ }).waitFor();
  await page.getByRole('button', { name: /^Isle/ }).click();
  await field('Uplift').fill('0.1');
  await sent(page);
  await restart(path('moon.json'));
  await press('Control+s');
  await told('now has moon.json open');
  await restart(folder);
  await save();
  expect(readFileSync(path('Isle/legend.json'), 'utf8')).toBe(LEGEND.replace('0.08', '0.1'));

  await field('Uplift').fill('0.4');
  await button('Revert').click();
  await Promise.all([page.waitForEvent('load'), button('Drop my changes').click()]);
  expect(await field('Uplift').inputValue()).toBe('0.1');
  await restart(folder);
  await studio.fetch('/api/projects', { method: 'POST', body: JSON.stringify({ path: path('Isle/Planet.json') }) });
  expect(studio.unsaved()).toEqual([]);
});

test('what is typed is saved whole or not at all, and every mistake is explained', async () => {
  const { page, text, field, brush, press, told, save } = await opened(openPage);
  const retype = async (label, keys) => {
    await field(label).click();
    await press('Control+a', 'Backspace');
    await page.keyboard.type(keys);
  };
  await retype('Seed', '1,200');
  await retype('Uplift', '0,12');
  await press('Control+s');
  await told('Seed: could be 1200 or 1.2');
  await retype('Seed', '1 200');
  await retype('Name', 'highland');
  await press('Control+s');
  await told('Name: that name is taken');
  expect([await brush('lowland').count(), text('legend.json')]).toEqual([1, LEGEND]);
  await retype('Name', 'lowland');
  await save();
  expect([text('legend.json'), text('Planet.json')]).toEqual([
    LEGEND.replace('0.08', '0.12'),
    MANIFEST.replace('"seed": 1', '"seed": 1200'),
  ]);

  await field('Uplift').fill('-1');
  await field('Erodibility').fill('-2');
  await expect
    .poll(() => page.locator('.field.invalid [role=alert]').allTextContents())
    .toEqual([expect.stringContaining('not -1'), expect.stringContaining('not -2')]);
});

test('a class that is renamed, made a sea and back, or removed, takes all that depends on it along', async () => {
  const layers = [
    { type: 'noise', classes: ['highland'] },
    { type: 'noise', mask: { classes: ['ocean', 'highland'] } },
  ];
  const marks = [{ name: 'forest', rgb: FOREST, generate: { kind: 'forest', only_classes: ['highland'] } }];
  const { page, text, colours, field, button, brush, drag, press, save } = await opened(openPage, {
    'Planet.json': { ...parsed(MANIFEST), pipeline: { detail: { layers } } },
    'marks.json': { marks },
  });
  const mentions = () => {
    const [plain, masked] = parsed(text('Planet.json')).pipeline.detail.layers;
    return [plain.classes, masked.mask.classes, parsed(text('marks.json')).marks[0].generate.only_classes];
  };
  await brush('highland').click();
  await drag([20, 80]);
  await field('Name').fill('Peaks');
  await field('Kind').selectOption('sea');
  await save();
  expect(mentions()).toEqual([['Peaks'], ['ocean', 'Peaks'], ['Peaks']]);
  expect((await colours('Isle_001.png'))[at(20, 80)]).toBe(`${DARK}`);
  await field('Kind').selectOption('land');
  await save();
  expect(text('legend.json')).toBe(LEGEND.replace('highland', 'Peaks'));

  await button('Remove this class').click();
  await field('Replace it with').selectOption('lowland');
  await button('Remove').click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await save();
  expect(mentions()).toEqual([['lowland'], ['ocean'], ['lowland']]);
  expect(new Set(await colours('Isle_002.png'))).toEqual(new Set([`${SEA}`, `${GREEN}`]));

  // The map on show is that of the last button pressed, though another was still being drawn.
  await button('Uplift').click();
  await page.getByLabel('The uplift map').waitFor();
  await press('m', 'm', 'm', 'm', 'm', 'm');
  await page.locator('.busy').waitFor({ state: 'detached' });
  await page.getByLabel('The uplift map').waitFor();
});

const CONFIG = `{
  "schema_version": 1,
  "layers": [
    { "type": "craters", "generate": false, "manual": [{ "x": 0, "y": 0, "diameter": 4 }] },
    { "type": "craters", "generate": false, "manual": [{ "x": 5, "y": 0, "diameter": 2 }] }
  ],
  "albedo": { "layers": [{ "type": "craters", "crater_layer": 1 }] },
  "body": {
    "type": "sphere",
    "radius": 30 // surveyed
  }
}
`;

test('in a config, references follow their layers, Delete spares the form, and a second tab saves only what it has seen', async () => {
  const { path } = workspace({ 'site.json': CONFIG });
  const text = () => readFileSync(path('site.json'), 'utf8');
  const studio = await serve(path('site.json'));
  const { page, field, button, press, told, save } = handsOn(await openPage(studio.url, { width: 620, height: 300 }));
  const pick = (name, index = 0) => page.locator('.outline .pick', { hasText: name }).nth(index).click();
  await field('Generate').focus();
  await press('Delete');
  await button('Duplicate').click();
  await button('Move down').click();
  await page.getByLabel('Craters is on').first().uncheck();
  await pick('Craters', 1);
  await press('Delete');
  await told('Albedo layer 1 (craters) uses this layer');
  await save();
  const { layers, albedo } = parsed(text());
  expect([layers.map(({ manual }) => manual[0].x), albedo.layers[0].crater_layer]).toEqual([[5, 0], 0]);

  await pick('Body');
  await field('Type').selectOption('plane');
  await field('Type').selectOption('sphere');
  await field('Radius').fill('');
  await page.keyboard.type('40');
  await save();
  expect(text()).toContain('"radius": 40 // surveyed');

  await field('Radius').fill('50');
  await sent(page);
  await studio.fetch('/api/config/text', { method: 'PUT', body: JSON.stringify({ text: CONFIG }) });
  await press('Control+s');
  await button('Take the other version').click();
  await told('did no more');
  expect([await field('Radius').inputValue(), text()]).toEqual(['30', expect.stringContaining('"radius": 40')]);

  await button('Export…').click();
  await field('Spacing').fill('2 m');
  await button('Save and export').click();
  await page.locator('.field.invalid', { hasText: 'Spacing' }).waitFor();
  expect([await (await studio.fetch('/api/job')).json(), text()]).toEqual([
    null,
    expect.stringContaining('"radius": 40'),
  ]);
});
