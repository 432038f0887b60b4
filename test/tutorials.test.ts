/** The tutorials' own commands and config, run at a small size. */
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { demOf } from './support/sites.ts';
import { openBytes, wholeBand } from './support/tiff.ts';
import { COMMAND, workspace } from './support/workspace.ts';

/** `npm run check:package` names the one that it installed. */
const command = process.env.TERRANE_INSTALLED ?? COMMAND;
const pageOf = (name) => readFileSync(new URL(`../docs/tutorials/${name}.md`, import.meta.url), 'utf8');
const blocksOf = (page, language) => page.match(new RegExp(`(?<=\`\`\`${language}\r?\n)[^\`]*`, 'g'));

/** Runs each line of the page's shell blocks. `onEnter` hears of each change of folder. */
function follow(page, start, onEnter) {
  let cwd = start;
  for (const line of blocksOf(page, 'sh').join('').trim().split(/\r?\n/)) {
    const [program, ...args] = line.split(' ');
    if (program === 'cd') {
      cwd = join(cwd, args[0]);
      onEnter();
      continue;
    }
    expect(program).toBe('terrane');
    const run = spawnSync(process.execPath, [command, ...args], { cwd, encoding: 'utf8' });
    expect(run.status, `${line}\n${run.stderr}`).toBe(0);
  }
}

test('a DEM becomes a rover site in Gazebo', async () => {
  const page = pageOf('rover-site');
  const extent = { left: 126_900, top: -92_100, cell: 5, width: 40, height: 40 };
  const { folder, path } = workspace({
    'dem.tif': await demOf(extent, (x) => -3240 - 0.1 * (x - 127_000)),
    'rover.json': blocksOf(page, 'jsonc')[0].replaceAll('2049', '257'),
  });
  follow(page, folder);

  const heightsM = wholeBand(await openBytes(readFileSync(path('rover.tif'))));
  expect(Math.max(...heightsM.map((heightM) => Math.abs(heightM + 3240)))).toBeLessThan(4);
  expect(readFileSync(path('stats.html'), 'utf8')).toMatch(/Ground under rocks/);
  expect((await sharp(path('rover.png')).stats()).channels[0].stdev).toBeGreaterThan(10);
  const { grid, boulders } = JSON.parse(readFileSync(path('gazebo/export.json'), 'utf8'));
  expect([grid.width, grid.spacing_m]).toEqual([257, 0.05]);
  expect(boulders).toBeGreaterThan(0);
});

test('a picture becomes a world in Unreal, with towns and roads', async () => {
  const map = `<svg width="240" height="140"><rect width="240" height="140" fill="#3a78c2"/>
    <ellipse cx="120" cy="70" rx="95" ry="50" fill="#8cc269"/><ellipse cx="105" cy="65" rx="45" ry="20" fill="#3f7a3a"/></svg>`;
  const { folder, path, write } = workspace({ 'my-map.png': await sharp(Buffer.from(map)).png().toBuffer() });
  const read = (name) => readFileSync(path('isles', name), 'utf8');
  const shrink = () =>
    write('isles/Planet.json', read('Planet.json').replace(/(?<="circumference_km": )[\d.]+/, '1.6'));
  follow(pageOf('game-world'), folder, shrink);

  for (const name of ['Plan/map_overlay.png', 'Bake_001/preview.png', 'Bake_002/Tiles/Planet_x00_y00_overlay.png'])
    expect(existsSync(path('isles', name)), name).toBe(true);
  const { classes, heights, plants, roads, water } = JSON.parse(read('unreal/export.json'));
  expect(classes.map(({ name }) => name)).toEqual(expect.arrayContaining(['lowland', 'highland']));
  expect(Math.min(plants[0].count, roads.roads, water.bodies)).toBeGreaterThan(0);
  expect(heights.highest_m).toBeGreaterThan(3);
  const { features } = JSON.parse(read('unreal/overlay/features.json'));
  expect(new Set(features.map(({ mark }) => mark))).toEqual(new Set(['forest', 'town', 'road']));
});
