/**
 * The promise that every layer makes: the same ground however it is asked for. Each layer's `cases.json` names stacks
 * to try, in which "$x" and "$y" stand for the middle of the site.
 */
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { casesOf, demOf, filesAt, projectOf, SITES } from '../../test/support/sites.ts';
import { workspace } from '../../test/support/workspace.ts';
import { xAt, yAt } from '../core/geometry/grid.ts';
import { threadScratch } from '../core/kernels/memory.ts';
import { Terrain } from '../scene/terrain.ts';
import { Cover, MATERIALS, SOIL } from '../terrain/cover.ts';
import { Samples } from '../terrain/samples.ts';
import { BUILT_IN_LAYERS } from './index.ts';

const scratch = threadScratch();

/** Plants change no height, and their own tests compare windows. */
const SHAPING = BUILT_IN_LAYERS.map(({ type }) => type).filter((type) => type !== 'scatter');
const SIDE = 48;
const TOLERANCE_M = 1e-4;
const TOLERANCE_SHARE = 1e-3;
const HILLS = { type: 'noise', stack: [{ wavelength: 30, amplitude: 6, octaves: 4 }] };

function configAt(site, layers) {
  const region = { width: SIDE, height: SIDE, pixel_size: 1, centre_x: site.x, centre_y: site.y };
  return { body: site.body, layers: [HILLS, ...layers], outputs: [{ type: 'heightmap', path: 'out.tif', region }] };
}

const WHOLE = { column: 0, row: 0, width: SIDE, height: SIDE };
const span = fc.tuple(fc.nat(SIDE - 1), fc.nat(SIDE - 1)).map(([a, b]) => [Math.min(a, b), Math.abs(a - b) + 1]);
const windows = fc.tuple(span, span).map(([[column, width], [row, height]]) => ({ column, row, width, height }));

const cellsOf = ({ column, row, width, height }) =>
  Array.from({ length: width * height }, (_, i) => (row + Math.floor(i / width)) * SIDE + column + (i % width));
const sharesAt = ({ values, count }, sample) => MATERIALS.map((_, material) => values[material * count + sample]);

describe.each(SHAPING)('%s', (type) => {
  const runs = Object.entries(SITES).flatMap(([place, site]) =>
    Object.entries(casesOf(type, site)).map(([name, layers]) => [name, place, site, layers]),
  );

  test.each(runs)('%s: windows, points and the whole grid agree on %s', async (_name, _place, site, layers) => {
    expect(layers.at(-1).type).toBe(type);
    const files = await filesAt(site);
    // A project each, so that none is answered from another's caches.
    const open = (stack = layers) => projectOf(configAt(site, stack), files);
    const [whole, parts, points, without] = await Promise.all([open(), open(), open(), open(layers.slice(0, -1))]);
    const grid = whole.mainGrid();
    const heights = whole.ground.heightsOn(grid, WHOLE, 1);
    expect(heights.every(Number.isFinite)).toBe(true);
    expect(heights).not.toEqual(without.ground.heightsOn(grid, WHOLE, 1));

    const placeOf = (cell) => [xAt(grid, (cell % SIDE) + 0.5, 0), yAt(grid, 0, Math.floor(cell / SIDE) + 0.5)];
    const worst = (cells, found) => Math.max(...cells.map((cell, i) => Math.abs(found[i] - heights[cell])));
    const terrain = new Terrain(points);
    const property = fc.property(windows, fc.array(fc.nat(SIDE * SIDE - 1), { minLength: 6 }), (tile, cells) => {
      expect(worst(cellsOf(tile), parts.ground.heightsOn(grid, tile, 1))).toBeLessThan(TOLERANCE_M);
      const places = cells.map(placeOf);
      expect(
        worst(
          cells,
          places.map(([x, y]) => terrain.heightAt(x, y, 1)),
        ),
      ).toBeLessThan(TOLERANCE_M);
      expect(
        worst(
          cells,
          terrain.heightsAt(
            places.map(([x]) => x),
            places.map(([, y]) => y),
            1,
          ),
        ),
      ).toBeLessThan(TOLERANCE_M);
    });
    fc.assert(property, { numRuns: 4 });

    scratch.scoped(() => {
      const cover = new Cover(SIDE * SIDE, scratch);
      expect(whole.ground.heightsOn(grid, WHOLE, 1, undefined, cover)).toEqual(heights);
      const sums = heights.map((_, cell) => sharesAt(cover, cell).reduce((sum, share) => sum + share));
      expect(Math.max(...sums.map((sum) => Math.abs(sum - 1)))).toBeLessThan(1e-5);
      expect(cover.values.every((share) => share >= 0)).toBe(true);
      const isLaid = cover.sharesOf(SOIL).some((share) => share < 1);
      expect(isLaid).toBe(whole.ground.layers.some((layer) => layer.laysMaterial));
      if (!isLaid) return;

      const tile = { column: 9, row: 5, width: 31, height: 17 };
      const cells = cellsOf(tile);
      const [inTile, atPoints] = [new Cover(cells.length, scratch), new Cover(cells.length, scratch)];
      parts.ground.heightsOn(grid, tile, 1, undefined, inTile);
      const [x, y] = [0, 1].map((axis) => Float64Array.from(cells, (cell) => placeOf(cell)[axis]));
      points.ground.evaluate(new Samples(points.ground.body, { x, y }, 1), atPoints);
      for (const found of [inTile, atPoints]) {
        const errors = cells.flatMap((cell, i) =>
          sharesAt(found, i).map((share, m) => Math.abs(share - sharesAt(cover, cell)[m])),
        );
        expect(Math.max(...errors)).toBeLessThan(TOLERANCE_SHARE);
      }
    });
  });

  const plane = Object.values(SITES)[0];
  test.each(Object.entries(casesOf(type, plane)))(
    "%s: a base's voids neither spread nor fill",
    async (_name, layers) => {
      const extent = { left: plane.x - 32, top: plane.y + 32, cell: 2, width: 32, height: 32 };
      const holed = (x, y) => (Math.hypot(x - plane.x - 5, y - plane.y) < 6 ? Number.NaN : 0.1 * (x - plane.x));
      const files = { ...(await filesAt(plane)), 'holed.tif': await demOf(extent, holed) };
      const voidsWith = async (stack) => {
        const project = await projectOf(
          { ...configAt(plane, stack), base: { type: 'raster', path: 'holed.tif' } },
          files,
        );
        return project.ground.heightsOn(project.mainGrid(), WHOLE, 1).map(Number.isNaN);
      };
      const expected = await voidsWith([]);
      expect(expected).toContain(1);
      expect(await voidsWith(layers)).toEqual(expected);
    },
  );
});

test('all layers together give the same bytes on one thread and on three', async () => {
  const site = Object.values(SITES)[0];
  // Clamping goes first, or it would hide what came before it. Layers that read the ground far outside this thin strip
  // go next, while that ground is cheap.
  const first = ['clamp', 'valleys', 'boulders', 'sand_shadow', 'bedforms', 'pavement', 'sand_fill'];
  const types = [...new Set([...first, ...SHAPING])];
  const layers = types.flatMap((type) => Object.values(casesOf(type, site))[0]);
  const config = { schema_version: 1, ...configAt(site, layers) };
  // The least ground that is shared among three threads.
  const region = { ...config.outputs[0].region, width: 1030, height: 4, pixel_size: 0.1 };
  config.outputs = [
    { type: 'heightmap', path: 'out.tif', region, tile_size: 512 },
    { type: 'crater_list', path: 'out.csv', region },
  ];
  const { terrane, path } = workspace({ 'all.json': config, ...(await filesAt(site)) });
  for (const threads of ['1', '3']) {
    const run = terrane(['all.json', '--threads', threads, '--output-dir', threads, '--json']);
    expect(run.status, run.stderr).toBe(0);
    expect(JSON.parse(run.stdout).threads).toBe(Number(threads));
  }
  for (const { path: name } of config.outputs)
    expect(readFileSync(path('1', name)).equals(readFileSync(path('3', name)))).toBe(true);
});
