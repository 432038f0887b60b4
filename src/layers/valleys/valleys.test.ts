import { describe, expect, test } from 'vitest';
import { projectOf } from '../../../test/support/sites.ts';
import { windowOf } from '../../core/geometry/grid.ts';
import { threadScratch } from '../../core/kernels/memory.ts';
import { LAKE } from '../../processes/drainage/drainage-graph.ts';
import { forEachBatch, GroundBatch } from '../../surface/batch.ts';
import { Cover, SAND } from '../../terrain/cover.ts';
import { gridOf } from '../../terrain/region.ts';
import { Samples } from '../../terrain/samples.ts';

const scratch = threadScratch();

const UNFADED = { start_samples: 0, end_samples: 1e-9 };
const HILLS = {
  type: 'noise',
  stack: [{ seed: 4, wavelength: 25_000, amplitude: 1500, octaves: 12, gain: 0.55, fade: UNFADED }],
};
const CRATERS = { type: 'craters', min_diameter: 300, max_diameter: 3000, density: { type: 'trask' } };
const REGION = { width: 400, height: 400, pixel_size: 100 };
const VALLEYS = {
  type: 'valleys',
  sea_level: -250,
  region: REGION,
  cell_size: 1000,
  source_area: 0.05,
  basin_depth: 25,
  channel_scale: 3,
};

const pointsOf = (places) => ({ x: Float64Array.from(places, ([x]) => x), y: Float64Array.from(places, ([, y]) => y) });

function linesOf(ground, window, spacingM) {
  const listing = ground.layers.at(-1).rivers(window, spacingM);
  return Array.from({ length: listing.pieceCount() }, (_, index) => listing.piece(index)).flat();
}

function groundAndWater(ground, places, spacingM) {
  return scratch.scoped(() => {
    const batch = new GroundBatch(new Samples(ground.body, pointsOf(places), spacingM), ground);
    return { heights: [...batch.heights], levels: [...batch.water.levelsM] };
  });
}

describe('on cratered hills', async () => {
  const { ground, body, prepared } = await projectOf({ layers: [HILLS, CRATERS, VALLEYS] });
  const grid = gridOf({ ...REGION, centre_x: 0, centre_y: 0 }, body);
  const lines = linesOf(ground, windowOf(grid), 20);
  const graph = [...prepared.results.values()].find((arrays) => arrays.floorsM);
  const lakeLevels = new Set(graph.floorsM.filter((_, node) => graph.kinds[node] === LAKE));

  test('the bed of a river never climbs, though the ground beneath does', async () => {
    const beneath = (await projectOf({ layers: [HILLS, CRATERS] })).ground;
    const climbOf = (heights) => Math.max(0, ...heights.slice(1).map((heightM, i) => heightM - heights[i]));
    // A drowned reach has the bed of its lake or sea.
    const courses = lines
      .filter(({ order }) => order > 0)
      .map(({ points }) => points.filter(([, , floorM]) => !lakeLevels.has(floorM) && floorM > VALLEYS.sea_level));
    const climbs = courses.map((points) => climbOf(groundAndWater(ground, points, 0.5).heights));
    expect(climbs.filter((climbM) => climbM > 1e-6)).toEqual([]);
    expect(courses.filter((points) => climbOf(beneath.heightsAt(pointsOf(points), 50)) > 2).length).toBeGreaterThan(50);
  });

  test('each lake is one level exactly', () => {
    const nodes = [...graph.kinds.keys()].filter((node) => graph.kinds[node] === LAKE);
    const places = nodes.map((node) => [graph.positions[3 * node] + 40, graph.positions[3 * node + 1] - 30]);
    const { levels } = groundAndWater(ground, places, 50);
    const wet = [...nodes.keys()].filter((i) => !Number.isNaN(levels[i]));
    expect(lakeLevels.size).toBeGreaterThan(2);
    expect(wet.length).toBeGreaterThan(0.8 * nodes.length);
    expect(wet.map((i) => levels[i])).toEqual(wet.map((i) => graph.floorsM[nodes[i]]));
  });

  test('creeks end on the floor of a larger stream, and fade with the spacing', () => {
    const creeks = lines.filter(({ order }) => order === 0);
    const mouths = creeks.filter((_, index) => index % 20 === 0).map(({ points }) => points.at(-1));
    const { levels } = groundAndWater(ground, mouths, 0.5);
    expect(mouths.filter(([, , floorM], i) => Math.abs(levels[i] - floorM) < 0.5).length).toBeGreaterThan(
      0.95 * mouths.length,
    );
    expect(levels.filter(Number.isNaN)).toEqual([]);
    expect(creeks.length).toBeGreaterThan(4 * (lines.length - creeks.length));
    expect(linesOf(ground, windowOf(grid), 200).every(({ order }) => order > 0)).toBe(true);
  });

  test('floodplains are sand, and divides are not', () => {
    const trunk = lines.reduce((most, line) => (line.areaM2 > most.areaM2 ? line : most));
    const places = [trunk.points[3], ...Array.from({ length: 400 }, (_, i) => [-15_000 + 75 * i, 3000])];
    const sand = scratch.scoped(() => {
      const cover = new Cover(places.length, scratch);
      ground.evaluate(new Samples(body, pointsOf(places), 2), cover);
      return [...cover.sharesOf(SAND)];
    });
    expect(sand[0]).toBe(1);
    expect(sand.filter((share) => share === 0).length).toBeGreaterThan(200);
  });

  test('water never stands above dry land beside it', () => {
    const shores = [];
    forEachBatch(
      ground,
      gridOf({ width: 256, height: 256, pixel_size: 140, centre_x: 0, centre_y: 0 }, body),
      { column: 0, row: 0, width: 256, height: 256 },
      60,
      (samples) => {
        const { levelsM } = new GroundBatch(samples, ground).water;
        const { x, y } = samples.coordinates;
        for (let i = 1; i < samples.count; i++) {
          if (i % 256 === 0 || i % 512 > 256 || Number.isNaN(levelsM[i]) === Number.isNaN(levelsM[i - 1])) continue;
          const [wet, dry] = Number.isNaN(levelsM[i]) ? [i - 1, i] : [i, i - 1];
          shores.push({ wet: x[wet], dry: x[dry], y: y[i] });
        }
      },
    );
    const at = (side) =>
      groundAndWater(
        ground,
        shores.map((shore) => [side(shore), shore.y]),
        60,
      );
    for (let halving = 0; halving < 18; halving++) {
      const { levels } = at(({ wet, dry }) => (wet + dry) / 2);
      for (const [i, shore] of shores.entries())
        shore[Number.isNaN(levels[i]) ? 'dry' : 'wet'] = (shore.wet + shore.dry) / 2;
    }
    const [{ levels }, { heights }] = [at(({ wet }) => wet), at(({ dry }) => dry)];
    expect(shores.length).toBeGreaterThan(300);
    expect(Math.max(...levels.map((levelM, i) => levelM - heights[i]))).toBeLessThan(0.002);
  });
});

describe('a fine walk shows no step', async () => {
  const hills = { type: 'noise', stack: [{ wavelength: 9000, amplitude: 700, octaves: 4 }] };
  const valleys = { ...VALLEYS, region: null, sea_level: -300, basin_depth: 10 };
  const { ground } = await projectOf({ body: { type: 'sphere', radius: 10_000 }, layers: [hills, valleys] });

  test.each([
    ["over a cube's edge", (s) => [25 + 40 * s, 10 + 3 * s]],
    ["along a cube's edge and past its corner", (s) => [45, 15 + 40 * s]],
    ['over the date line', (s) => [160 + 40 * s, -20]],
    ['over a pole', (s) => [s < 0.5 ? 20 : -160, 90 - 40 * Math.abs(s - 0.5)]],
  ])('%s', (_name, placeAt) => {
    const heightsAt = (shares) => ground.heightsAt(pointsOf(shares.map(placeAt)), 0.5);
    // Each stride is halved toward its greater change, which closes in on a step and finds nothing on a slope.
    const strides = Array.from({ length: 1000 }, (_, i) => [i / 1000, (i + 1) / 1000]);
    let changes = [];
    for (let halving = 0; halving < 16; halving++) {
      const heights = heightsAt(strides.flatMap(([from, to]) => [from, (from + to) / 2, to]));
      changes = strides.map(([from, to], i) => {
        const [first, second] = [0, 1].map((half) => Math.abs(heights[3 * i + half + 1] - heights[3 * i + half]));
        strides[i][first > second ? 1 : 0] = (from + to) / 2;
        return Math.max(first, second);
      });
    }
    expect(Math.max(...changes)).toBeLessThan(0.002);
  });
});

test('every field changes the ground', async () => {
  const base = { ...VALLEYS, region: { ...REGION, width: 200, height: 200 }, source_area: 0.2, channel_scale: 20 };
  const changes = [
    {},
    { sea_level: 100 },
    { region: { ...REGION, width: 90, height: 90 } },
    { cell_size: 1200 },
    { source_area: 2 },
    { valley_depth: 60 },
    { basin_depth: 1 },
    { channel_scale: 10 },
    { meander: 0.2 },
    { seed: 1 },
    { fade: { end_samples: 40 } },
  ];
  const grid = { width: 40, height: 40, transform: [-8000, 400, 0, 8000, 0, -400] };
  const found = new Set();
  for (const change of changes) {
    const { ground } = await projectOf({ layers: [HILLS, { ...base, ...change }] });
    found.add(ground.heightsOn(grid, { column: 0, row: 0, width: 40, height: 40 }, 10).join());
  }
  expect(found.size).toBe(changes.length);
});

test.each([
  [{}, { region: null }, /layers\[0\]\.region: missing; a plane with no base/],
  [{}, { cell_size: 1 }, /layers\[0\]\.cell_size: gives 1,600,000,000 nodes, over the limit of 4,194,304/],
  [{}, { cell_size: 20_000 }, /cell_size: must be at most 10,000/],
  [{ body: { type: 'sphere', radius: 6e6 } }, { region: null }, /cell_size: gives .* over the limit/],
])('a lattice that cannot be solved is refused at once: %j %j', async (config, change, message) => {
  await expect(projectOf({ ...config, layers: [{ ...VALLEYS, ...change }] })).rejects.toThrow(message);
});
