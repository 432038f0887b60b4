import fc from 'fast-check';
import { expect, test } from 'vitest';
import { projectOf } from '../../../test/support/sites.ts';
import { Terrain } from '../../scene/terrain.ts';
import { SurfaceBatch } from '../../surface/surface.ts';
import { Samples } from '../../terrain/samples.ts';
import { plantModel } from './models.ts';

const POSTS = { type: 'scatter', spacing: 5, species: [{ name: 'post', form: 'prop' }] };
const square = (side, x = 0, y = 0) => ({ minX: x, minY: y, maxX: x + side, maxY: y + side });
const terrainOf = async (config) => new Terrain(await projectOf(config));
const idsOf = (plants) => plants.map(({ id }) => id).sort();

test('any window holds the same plants, and a coarse spacing keeps a quarter of them', async () => {
  const config = { layers: [{ type: 'noise', stack: [{ wavelength: 400, amplitude: 60 }] }, { type: 'scatter' }] };
  const [whole, parts] = await Promise.all([terrainOf(config), terrainOf(config)]);
  const all = whole.features('plants', square(900, -450, -450), 1);
  expect(new Set(idsOf(all)).size).toBe(all.length);
  const corner = fc.integer({ min: -450, max: 150 });
  const property = fc.property(corner, corner, fc.integer({ min: 1, max: 300 }), (x, y, side) => {
    const inside = all.filter((plant) => plant.x >= x && plant.x <= x + side && plant.y >= y && plant.y <= y + side);
    expect(idsOf(parts.features('plants', square(side, x, y), 2))).toEqual(idsOf(inside));
  });
  fc.assert(property, { numRuns: 6 });

  const posts = await terrainOf({ layers: [POSTS] });
  const [fine, coarse] = [1, 3].map((spacing) => posts.features('plants', square(400), spacing));
  expect([fine.length, coarse.length]).toEqual([6400, 1600]);
  const ids = new Set(idsOf(fine));
  expect(coarse.every(({ id }) => ids.has(id))).toBe(true);
});

test('on a sphere they are as thick at a pole as at the equator, and the estimate is near', async () => {
  const project = await projectOf({ body: { type: 'sphere', radius: 3000 }, layers: [POSTS] });
  for (const window of [square(8, 176, -4), { minX: -180, maxX: 180, minY: 85, maxY: 90 }]) {
    const expected = project.body.areaM2(window) / 25;
    expect(new Terrain(project).features('plants', window, 1).length / expected).toBeCloseTo(1, 1);
    expect(project.ground.features[0].expectedCount(window, 1) / expected).toBeCloseTo(1, 5);
  }
});

test('none stands in water or on a road, even one that is built after them', async () => {
  const region = { width: 64, height: 64, pixel_size: 10 };
  const project = await projectOf({
    layers: [
      { type: 'noise', stack: [{ wavelength: 300, amplitude: 20 }] },
      { type: 'valleys', region, sea_level: -3, source_area: 0.002, channel_scale: 4 },
      POSTS,
      {
        type: 'grading',
        width: 2,
        roads: [
          {
            points: [
              [-300, 40],
              [300, 40],
            ],
          },
        ],
      },
    ],
  });
  const plants = new Terrain(project).features('plants', square(500, -250, -250), 0.5);
  expect(plants.length).toBeGreaterThan(3000);
  expect(plants.filter(({ y }) => Math.abs(y - 40) <= 1)).toEqual([]);
  project.body.scratch.scoped(() => {
    const [x, y] = ['x', 'y'].map((key) => Float64Array.from(plants, (plant) => plant[key]));
    const { water, heights } = new SurfaceBatch(project.surface, new Samples(project.body, { x, y }, 0.5));
    expect(water.levelsM.filter((levelM, i) => levelM > heights[i] || water.channels[i] > 0).length).toBe(0);
    expect(plants.map(({ ground }) => ground)).toEqual([...heights]);
  });
});

test.each([
  ['boreal', 'conifer'],
  ['forest', 'broadleaf'],
  ['steppe', 'dry_shrub'],
  ['marsh', 'reeds'],
  ['ice', undefined],
])('the commonest plant of the %s biome is %s', async (biome, species) => {
  const terrain = await terrainOf({ surface: { biome }, layers: [{ type: 'scatter' }] });
  const counts = new Map();
  for (const plant of terrain.features('plants', square(800), 1))
    counts.set(plant.species, 1 + (counts.get(plant.species) ?? 0));
  expect([...counts].sort((a, b) => b[1] - a[1])[0]?.[0]).toBe(species);
});

test.each(['conifer', 'broadleaf', 'shrub', 'prop'])('a %s is about its size, and faces outward', (form) => {
  const { positions, triangles } = plantModel({ form, heightM: 10, widthM: 4 }, [0, 1, 0]);
  const corner = (index) => positions.subarray(3 * triangles[index], 3 * triangles[index] + 3);
  let volume = 0;
  for (let at = 0; at < triangles.length; at += 3) {
    const [a, b, c] = [corner(at), corner(at + 1), corner(at + 2)];
    volume +=
      (a[0] * (b[1] * c[2] - b[2] * c[1]) - a[1] * (b[0] * c[2] - b[2] * c[0]) + a[2] * (b[0] * c[1] - b[1] * c[0])) /
      6;
  }
  expect(volume).toBeGreaterThan(20);
  expect(Math.max(...positions.filter((_, at) => at % 3 === 2))).toBeCloseTo(10, 6);
  expect(triangles.length / 3).toBeLessThan(170);
});
