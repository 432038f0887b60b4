import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import sharp from 'sharp';
import { expect, test, vi } from 'vitest';
import { exportTerrain } from '../src/commands/export.ts';
import { makeTiles, tilesWork } from '../src/commands/tiles.ts';
import { loadTerrain } from '../src/index.ts';
import { bakedIsland, PAINTING } from './support/baked-island.ts';
import { each, pngOf, readGlb, readGodot, worstError } from './support/exports.ts';
import { contentsOf } from './support/runs.ts';
import { workspace } from './support/workspace.ts';
import { differences, imageOf, paint, SEA } from './support/worlds.ts';

const island = bakedIsland();

function world() {
  const space = island.copy();
  const planet = space.path('Planet.json');
  const tiles = (request = {}, options = {}) => makeTiles({ planet, ...request }, { threads: 1, ...options });
  return { ...space, tiles, prepare: (request = {}) => tilesWork({ planet, ...request }, {}) };
}

async function levelsOf(path) {
  const isDeep = (await sharp(path).metadata()).depth === 'ushort';
  const image = sharp(path).toColourspace(isDeep ? 'grey16' : 'b-w');
  const bytes = new Uint8Array(await image.raw({ depth: isDeep ? 'ushort' : 'uchar' }).toBuffer());
  return isDeep ? new Uint16Array(bytes.buffer) : bytes;
}

/** One map of a folder of tiles, joined by what tiles.json says. */
async function joined(folder, map) {
  const { grid, cell_m, tiles } = JSON.parse(readFileSync(`${folder}/tiles.json`, 'utf8'));
  const all = new Uint16Array(grid.width * grid.height);
  for (const { origin_m, width, height, files } of tiles) {
    const levels = await levelsOf(`${folder}/${files[map]}`);
    const start = (origin_m[1] * grid.width + origin_m[0]) / cell_m;
    for (let y = 0; y < height; y++) all.set(levels.subarray(y * width, (y + 1) * width), start + y * grid.width);
  }
  return all;
}

test('tiles join into the same maps whatever their size, order or threads, and decode to metres', async () => {
  const { terrane, tiles, edit, path } = world();
  expect(terrane(['tiles', '--threads', '2']).stdout).toMatch(/2 × 2 tiles of 500 cells.*4 made/s);
  edit({ detail: { tile_km: 1.234 } });
  await tiles({ out: path('other'), only: [1, 0, 1, 0] });
  const report = await tiles({ out: path('other') });
  expect(report).toMatchObject({ made: 1, kept: 1, complete: true, tile_cells: 617 });
  for (const map of ['height', 'shade', 'flow', 'wear', 'deposit', 'sand', 'rock']) {
    const [first, second] = [await joined(path('Bake_001/Tiles'), map), await joined(path('other'), map)];
    expect([map, differences(first, second), first.some((level) => level !== first[0])]).toEqual([map, 0, true]);
  }

  const [lowM, highM] = report.elevation_range_m;
  const stepM = (highM - lowM) / 65_535;
  const levels = await joined(path('other'), 'height');
  const places = Array.from({ length: 800 * 20 }, (_, at) => [
    2 * (at % 800) + 1,
    -2 * (200 + Math.floor(at / 800)) - 1,
  ]);
  const terrain = await loadTerrain(path('Planet.json'));
  const heightsM = terrain.heightsAt(...[0, 1].map((axis) => places.map((place) => place[axis])), 2);
  const isOff = (heightM, at) => Math.abs(lowM + stepM * levels[200 * 800 + at] - heightM) > 0.501 * stepM;
  expect(heightsM.filter(isOff).length).toBe(0);
});

test('a stopped run carries on, and remakes only what is missing or of other settings', async () => {
  const { tiles, edit, path, write } = world();
  const request = { detail: false, out: path('out') };
  const stop = new AbortController();
  const onProgress = ({ done }) => done === 1 && stop.abort();
  await expect(tiles(request, { signal: stop.signal, onProgress })).rejects.toThrow();
  expect(JSON.parse(readFileSync(path('out/tiles.json'), 'utf8'))).toMatchObject({ complete: false, tiles: [{}] });

  const before = readFileSync(path('out/Planet_x00_y00.png'));
  await tiles({ ...request, only: [1, 0, 1, 0] });
  const keptMs = statSync(path('out/Planet_x01_y00.png')).mtimeMs;
  write('out/Planet_x00_y00.png', before.subarray(0, 100));
  await expect(tiles(request)).rejects.toThrow(/x00_y00\.png: has changed since/);
  rmSync(path('out/Planet_x00_y00.png'));
  expect(await tiles(request)).toMatchObject({ made: 3, kept: 1, complete: true, detail: false });
  expect(readFileSync(path('out/Planet_x00_y00.png')).equals(before)).toBe(true);
  expect(statSync(path('out/Planet_x01_y00.png')).mtimeMs).toBe(keptMs);

  edit({ planet: { elevation_range_m: [-5, 5] } });
  for (const only of [undefined, [0, 0, 0, 0]])
    await expect(tiles({ ...request, only })).rejects.toThrow(/elevation_range_m: clips .*\[-144, \d+\] would hold/);
  expect(readFileSync(path('out/Planet_x00_y00.png')).equals(before)).toBe(true);
  edit({ planet: { elevation_range_m: [-144, 400] } });
  const warnings = [];
  const changed = await tiles({ ...request, only: [0, 0, 0, 0] }, { onWarning: (text) => warnings.push(text) });
  expect(changed).toMatchObject({ made: 1, complete: false, tiles: [{ x: 0, y: 0 }] });
  expect(warnings.join()).toMatch(/3 other tiles/);
});

test('plain tiles do not replace detailed ones unasked, and tiles of another build are not mixed with new', async () => {
  const { path } = workspace();
  cpSync('test/pinned/world-v1', path(), { recursive: true });
  const tiles = (request, options) =>
    makeTiles({ planet: path('Planet.json'), ...request }, { threads: 1, ...options });
  const before = contentsOf(path());
  await expect(tiles({ detail: false })).rejects.toThrow('Tiles: holds detailed tiles');
  expect(contentsOf(path())).toEqual(before);
  const onWarning = vi.fn();
  const only = [1, 1, 1, 1];
  expect(await tiles({ only }, { onWarning })).toMatchObject({ made: 1, complete: false, tiles: [{ x: 1, y: 1 }] });
  expect(onWarning).toHaveBeenCalledWith(expect.stringMatching(/^3 other tiles.*another build/));
  expect(await tiles({ only, detail: false }, { overwrite: true })).toMatchObject({ made: 1, detail: false });
});

test('marks come as a mask and change no height, and new detail settings need no new bake', async () => {
  const { tiles, edit, path, write } = world();
  const request = { only: [0, 1, 0, 1], out: path('out') };
  const height = () => readFileSync(path('out/Planet_x00_y01.png'));
  await tiles(request);
  const unmarked = height();
  rmSync(path('out'), { recursive: true });

  const wood = paint(200, 150, (x, y) => (x >= 5 && x < 25 && y >= 126 && y < 136 ? [0, 128, 0] : [0, 0, 0, 0]));
  write('marks.png', await imageOf(wood).png().toBuffer());
  write('marks.json', { image: 'marks.png', marks: [{ name: 'wood', rgb: [0, 128, 0] }] });
  const planet = { overlay_legend: 'marks.json' };
  edit({ planet });
  await tiles(request);
  expect(height().equals(unmarked)).toBe(true);
  const mask = await levelsOf(path('out/Planet_x00_y01_overlay.png'));
  const isWood = (_, at) => Number(at % 500 >= 20 && at % 500 < 100 && at >= 4 * 500 && at < 44 * 500);
  expect(differences(mask, mask.map(isWood))).toBe(0);
  expect(existsSync(path('out/overlay.json'))).toBe(true);

  edit({ detail: { strata_contrast: 0.1, amplitude_m: [0, 1] }, planet });
  write('legend.json', readFileSync(path('legend.json'), 'utf8').replace('[7,14]', '[1,2]'));
  expect(await tiles(request)).toMatchObject({ made: 1 });
  expect(height().equals(unmarked)).toBe(false);
});

test('a bake of another seed or painting is refused, no draft or part is picked, and nothing is written', async () => {
  const { prepare, edit, path, write } = world();
  cpSync(path('Bake_001'), path('Partial_002'), { recursive: true });
  expect((await prepare()).bakeFolder).toBe(path('Bake_001'));
  const meta = JSON.parse(readFileSync(path('Bake_001/meta.json'), 'utf8'));
  write('Bake_002/meta.json', { ...meta, draft: true });
  write('Bake_003/meta.json', { ...meta, partial: true });
  expect((await prepare()).bakeFolder).toBe(path('Bake_001'));
  await expect(prepare({ only: [0, 0, 2, 0] })).rejects.toThrow(/outside the world.*0,0 to 1,1/);
  const refusal = (changes) => {
    edit(changes);
    return expect(Promise.resolve().then(prepare)).rejects;
  };
  await refusal({ seed: 2 }).toThrow(/baked with seed 1, not 2; pass --seed 1/);
  expect((await prepare({ seed: 1 })).work.batches.length).toBe(4);
  await refusal({ detail: { cell_m: 16 } }).toThrow(/cell_m.*coarser than the bake/);
  await refusal({ detail: { cell_m: 0.01 } }).toThrow(/tile_km.*8200 is the most/);
  await refusal({ detail: { layers: [{ type: 'dunes', classes: ['dessert'] }] } }).toThrow(/dessert.*desert/);
  await refusal({ detail: { layers: [{ type: 'dunes', height: 3 }] } }).toThrow(/layers\[0].height: is read only if/);

  const repainted = { ...PAINTING, rgba: PAINTING.rgba.slice() };
  repainted.rgba.set(SEA, 4 * 200 * 75);
  write('other.png', await imageOf(repainted).png().toBuffer());
  await refusal({ planet: { template: 'other.png' } }).toThrow(/another painting/);
  expect(readdirSync(path('Bake_001'))).not.toContain('Tiles');
  renameSync(path('Bake_001'), path('Partial_001'));
  await refusal({}).toThrow(/only drafts.*Bake_003/);
  for (const name of ['Bake_002', 'Bake_003']) rmSync(path(name), { recursive: true });
  await refusal({}).toThrow(/no finished Bake_NNN/);
});

test("an export of a bake has its tiles' ground, across the seam, with class masks and its layers' boulders", async () => {
  const { edit, path } = world();
  const sizes = { type: 'power_law', coefficient: 0.002 };
  const models = { min_diameter: 1, max_diameter: 2 };
  const boulders = { type: 'boulders', sizes, min_diameter: 1, max_diameter: 2, models, shapes: { subdivisions: 1 } };
  const dunes = { type: 'dunes', shape: 'transverse', wavelength: 60, height: 4, classes: ['desert'] };
  edit({ detail: { layers: [dunes, { ...boulders, classes: ['highland'] }] } });
  const region = { target: 'godot', threads: 1, centre: [41, -681], extentM: [120, 500] };
  const exported = (out, more) => exportTerrain(path('Bake_001'), { ...region, out: path(out), ...more });
  const report = await exported('detailed');
  const terrain = await loadTerrain(path('Planet.json'), { bare: true });
  const points = readGodot(report).filter((_, at) => at % 397 === 0);
  const { x, y } = report.origin;
  expect(worstError(points, (east, north) => terrain.heightAt(x + east, y + north, 2))).toBeLessThan(1e-3);

  const sidesOf = (places) => [...new Set(places.map(({ y }) => Math.sign(Math.trunc(y / 100))))].sort();
  const painted = async (name) => {
    const { width, height, values } = await pngOf(report.folder, 'classes', `${name}.png`);
    return each({ width, height }, (_, row, at) => ({ y: height - 2 * row, level: values[at] })).filter(
      ({ level }) => level > 200,
    );
  };
  expect([sidesOf(await painted('highland')), sidesOf(await painted('desert'))]).toEqual([
    [0, 1],
    [-1, 0],
  ]);
  const rocks = (await readGlb(report.folder, 'boulders.glb')).map(({ points }) => points[0]);
  expect(sidesOf(rocks)).toEqual([0, 1]);
  expect(new Set(rocks.map(({ x }) => x < -41))).toEqual(new Set([true, false]));
  await expect(exported('north', { centre: [41, 681] })).rejects.toThrow(/outside this world.*y from 0 down to -1200/);
});
