/** Each example shows what its first line says, by figures that any right version of it would have. */
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createTerrain } from '../dist/index.js';
import { JsonDocument } from '../src/core/input/document.ts';

const DEGREES = 180 / Math.PI;
const meanOf = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const shareOf = (values, holds) => values.filter(holds).length / values.length;
const quantileOf = (values, share) => Float64Array.from(values).sort()[Math.floor(share * (values.length - 1))];
const squareOf = (x, y, half) => ({ minX: x - half, minY: y - half, maxX: x + half, maxY: y + half });

/** Heights, and each inner cell's gradient to the east and north with its slope in degrees. */
async function survey(terrain, side, pixel_size, place = {}) {
  const { heights } = await terrain.grid({ width: side, height: side, pixel_size, ...place });
  const inner = [...heights.keys()].filter((at) => at >= side && at % side < side - 1);
  const gradients = inner.map((at) => [at + 1, at - side].map((next) => (heights[next] - heights[at]) / pixel_size));
  return { heights, gradients, slopes: gradients.map((each) => Math.atan(Math.hypot(...each)) * DEGREES) };
}

/** From the rim's mean height down to the floor, and down to the plain two diameters out, over the diameter. */
function craterShape(terrain, [x, y], diameter) {
  const ring = (radii) => {
    const [xs, ys] = [Math.cos, Math.sin].map((along, axis) =>
      Array.from({ length: 25 }, (_, step) => [x, y][axis] + (radii * diameter * along(step / 4)) / 2),
    );
    return meanOf(terrain.heightsAt(xs, ys, diameter / 40));
  };
  return { depth: (ring(1) - ring(0.2)) / diameter, rim: (ring(1) - ring(4)) / diameter };
}

/** Each gives [figure, least, most] by name. Crater depths are Pike's (1977), and equilibrium is Trask's (1966). */
const FIGURES = {
  async 'fresh-crater'(terrain) {
    const { depth, rim } = craterShape(terrain, [0, 0], 400);
    return { depth: [depth, 0.16, 0.22], rim: [rim, 0.025, 0.05] };
  },
  async 'blocky-crater'(terrain) {
    const rocksAt = (x) =>
      terrain.features('boulders', squareOf(x, 0, 10), 0.2).filter(({ diameter }) => diameter > 0.5);
    return {
      depth: [craterShape(terrain, [0, 0], 60).depth, 0.1, 0.2],
      'rocks on the rim, against the plain': [rocksAt(35).length / (rocksAt(300).length + 1), 10, Infinity],
    };
  },
  async 'landing-site'(terrain) {
    const craters = terrain.features('craters', squareOf(0, 0, 500), 2).filter(({ diameter }) => diameter > 15);
    return {
      'craters over 15 m, against equilibrium': [craters.length / (1e6 * 0.079 * 15 ** -2), 0.7, 1.4],
      'median slope': [quantileOf((await survey(terrain, 100, 10)).slopes, 0.5), 1.5, 6],
    };
  },
  async 'lunar-pole'(terrain) {
    const { slopes } = await survey(terrain, 100, 200);
    return {
      depth: [craterShape(terrain, [2500, -1500], 8000).depth, 0.1, 0.2],
      'median slope': [quantileOf(slopes, 0.5), 3, 12],
      steepest: [quantileOf(slopes, 0.99), 20, 37],
    };
  },
  async 'rayed-crater'(terrain) {
    const { depth, rim } = craterShape(terrain, [-18_000, 9000], 36_000);
    return { 'depth of a complex crater, m': [36_000 * depth, 2400, 3600], 'rim, m': [36_000 * rim, 650, 1400] };
  },
  async 'secondary-chain'(terrain) {
    const countAt = (x, y) =>
      terrain.features('craters', squareOf(x, y, 1000), 30).filter(({ diameter }) => diameter > 150).length;
    const counts = Array.from({ length: 25 }, (_, i) =>
      countAt(22_000 + 2000 * (i % 5), 11_000 + 2000 * Math.floor(i / 5)),
    );
    const variance = meanOf(counts.map((count) => (count - meanOf(counts)) ** 2));
    return { 'clustering, where chance gives 1': [variance / meanOf(counts), 2.5, Infinity] };
  },
  async 'mars-dunes'(terrain) {
    const { gradients, slopes } = await survey(terrain, 200, 5);
    const steep = gradients.filter((_, at) => slopes[at] > 22);
    const downwind = steep.map(
      ([east, north]) => -(east * Math.cos(3.5) + north * Math.sin(3.5)) / Math.hypot(east, north),
    );
    return {
      'share of slip faces': [steep.length / slopes.length, 0.005, 0.1],
      'how they face downwind': [meanOf(downwind), 0.6, 1],
      'angle of repose': [quantileOf(slopes, 0.998), 27, 36],
    };
  },
  async 'layered-buttes'(terrain) {
    const { heights, slopes } = await survey(terrain, 200, 8);
    return {
      'relief, m': [quantileOf(heights, 0.99) - quantileOf(heights, 0.01), 45, 80],
      'share of flats': [shareOf(slopes, (slope) => slope < 4), 0.4, 0.8],
      'share of scarps': [shareOf(slopes, (slope) => slope > 25), 0.03, 0.25],
    };
  },
  async 'cracked-pavement'(terrain) {
    const { heights, slopes } = await survey(terrain, 200, 0.02);
    return {
      'relief, m': [quantileOf(heights, 1) - quantileOf(heights, 0), 0.05, 0.5],
      'median slope of the plates': [quantileOf(slopes, 0.5), 1, 8],
      "share of cracks' walls": [shareOf(slopes, (slope) => slope > 20), 0.01, 0.2],
    };
  },
  async 'rock-shapes'(terrain) {
    const { heights } = await survey(terrain, 180, 0.05);
    const rocks = terrain.features('boulders', squareOf(0, 0, 5), 0.05);
    return {
      rocks: [rocks.length, 24, 24],
      'mean height, m': [meanOf(rocks.map(({ x, y }) => terrain.heightAt(x, y, 0.05))), 0.2, 0.6],
      'area of each, m²': [(81 * shareOf(heights, (height) => height > 0.05)) / 24, 0.35, 0.79],
    };
  },
  async 'rover-camera'(terrain) {
    const stones = terrain.features('boulders', squareOf(0, 6, 5), 0.02).filter(({ diameter }) => diameter > 0.1);
    return {
      depth: [craterShape(terrain, [-9, 34], 22).depth, 0.08, 0.22],
      'stones over 10 cm in a square metre': [stones.length / 100, 0.2, 1],
    };
  },
  async 'rubble-pile'(terrain) {
    const rocks = terrain.features('boulders', terrain.bounds, 2);
    const over = (least) => rocks.filter(({ diameter }) => diameter > least).length;
    return { 'rocks over 10 m': [over(10), 100, 600], 'size exponent': [Math.log2(over(10) / over(20)), 2, 3.5] };
  },
  async 'earth-like'(terrain) {
    const { heights } = await terrain.grid({ width: 128, height: 32, pixel_size: 312_000 });
    return {
      'share of sea': [shareOf(heights, (height) => height < 400), 0.4, 0.8],
      'summit, m': [quantileOf(heights, 1), 3000, 9000],
    };
  },
  async 'mars-valleys'(terrain, config) {
    const dry = await createTerrain({
      ...config,
      outputs: [],
      layers: config.layers.filter(({ type }) => type !== 'valleys'),
    });
    const [cut, uncut] = await Promise.all(
      [terrain, dry].map((each) => survey(each, 100, 1000, { centre_x: 92, centre_y: -12 })),
    );
    const depthsM = cut.heights.map((height, at) => uncut.heights[at] - height);
    return {
      'share of valleys': [shareOf(depthsM, (depth) => depth > 50), 0.05, 0.6],
      'deepest, m': [quantileOf(depthsM, 0.99), 100, 900],
    };
  },
  async 'whole-moon'(terrain) {
    const { heights } = await terrain.grid({ width: 128, height: 32, pixel_size: 85_000 });
    return {
      'share of maria': [shareOf(heights, (height) => Math.abs(height) < 1), 0.1, 0.4],
      'highlands, m': [quantileOf(heights, 0.99), 5000, 14_000],
    };
  },
};

test.each(readdirSync('examples').filter((name) => name.endsWith('.json')))('%s has its landscape', async (name) => {
  const { value } = new JsonDocument(name, readFileSync(`examples/${name}`, 'utf8'));
  const figures = await FIGURES[name.replace('.json', '')](await createTerrain(value), value);
  expect(Object.entries(figures).filter(([, [figure, least, most]]) => !(figure >= least && figure <= most))).toEqual(
    [],
  );
});
