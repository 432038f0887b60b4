import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { mix, uniform } from '../math/hash.ts';
import { threadScratch } from './memory.ts';
import { Fractal, geometricOctaves } from './noise.ts';

const BASES = ['perlin', 'simplex', 'value', 'worley_f1', 'worley_f2', 'worley_f2_minus_f1', 'voronoi'];
const SUMS = ['fbm', 'ridged', 'billow', 'hybrid_multifractal'];
const ONE_OCTAVE = [{ wavelengthM: 1, amplitude: 1 }];

const series = (length, value) => Float64Array.from({ length }, (_, i) => value(i));
const scattered = (length, axis) => series(length, (i) => 2000 * uniform(mix(axis, i)) - 1000);
const rms = (values) => Math.sqrt(values.reduce((sum, value) => sum + value * value, 0) / values.length);

function noiseAt(options, x, y, z) {
  const out = new Float64Array(x.length);
  new Fractal({ seed: 5, octaves: ONE_OCTAVE, ...options }).addAtPoints(
    threadScratch(),
    { x, y, z: options.dimensions === 3 ? z : undefined },
    out,
  );
  return out;
}

/** Plane Perlin noise as the textbook writes it: four ramps, blended. */
function plainPerlin(seed, worldX, worldY) {
  const [x, y] = [worldX + uniform(mix(seed, 0)), worldY + uniform(mix(seed, 1))];
  const fade = (t) => t ** 3 * (6 * t * t - 15 * t + 10);
  let sum = 0;
  for (const i of [Math.floor(x), Math.floor(x) + 1]) {
    for (const j of [Math.floor(y), Math.floor(y) + 1]) {
      let hash = (seed + Math.imul(i, 0x1dde90c9) + Math.imul(j, 0x43c42e4d)) | 0;
      hash = Math.imul(hash ^ (hash >>> 16), 0x7feb352d);
      hash = Math.imul(hash ^ (hash >>> 15), 0x846ca68b);
      const angle = (((hash >>> 28) + 0.5) * Math.PI) / 8;
      const [gx, gy] = [Math.cos(angle), Math.sin(angle)].map((part) => Math.round(127 * part) / 127);
      sum += fade(1 - Math.abs(x - i)) * fade(1 - Math.abs(y - j)) * (gx * (x - i) + gy * (y - j));
    }
  }
  return Math.SQRT2 * sum;
}

test('plane Perlin noise equals its plain twin, also a billion cells from the origin', () => {
  const [x, y] = [scattered(301, 1).map((value) => value + 1e9), scattered(301, 2)];
  noiseAt({ dimensions: 2 }, x, y).forEach((value, i) => {
    expect(value).toBeCloseTo(plainPerlin(mix(5, 0), x[i], y[i]), 5);
  });
});

test.each([
  ['billow', (n) => 2 * Math.abs(n) - 1],
  ['ridged', (n) => (2 * (0.8 - Math.abs(n)) ** 2) / 0.64 - 1],
  ['hybrid_multifractal', (n) => n],
])('one octave of %s follows its formula', (sum, formula) => {
  const [x, y] = [scattered(50, 1), scattered(50, 2)];
  const plain = noiseAt({ dimensions: 2 }, x, y);
  noiseAt({ dimensions: 2, sum, ridgeOffset: 0.8 }, x, y).forEach((value, i) => {
    expect(value).toBeCloseTo(formula(plain[i]), 5);
  });
});

test('a grid and its points agree to the bit', () => {
  const step = fc.double({ min: -30, max: 30, noNaN: true });
  const side = fc.integer({ min: 1, max: 21 });
  fc.assert(
    fc.property(fc.constantFrom(...SUMS), side, side, step, step, (sum, width, height, stepX, stepY) => {
      const options = { seed: 5, dimensions: 2, sum, octaves: geometricOctaves(90, 5000, 7, 0.6, 2.1) };
      const [xs, ys] = [series(width, (i) => 8e6 + i * stepX), series(height, (i) => i * stepY - 40)];
      const grid = new Float64Array(width * height);
      new Fractal(options).addOnGrid(threadScratch(), { xs, ys }, grid);
      const [x, y] = [grid.map((_, i) => xs[i % width]), grid.map((_, i) => ys[Math.floor(i / width)])];
      expect(grid).toEqual(noiseAt(options, x, y));
    }),
  );
});

describe.each([2, 3])('in %i dimensions', (dimensions) => {
  const [x, y, z] = [1, 2, 3].map((axis) => scattered(60_000, axis));

  test('Perlin noise has its published RMS', () => {
    expect(rms(noiseAt({ dimensions }, x, y, z))).toBeCloseTo(dimensions === 2 ? 0.305 : 0.269, 2);
  });

  test.each(BASES)('%s gives a lone point the bits that it has among close neighbours', (basis) => {
    const track = [0.6, 0.64, 0.48].map((along) => series(60, (i) => 4e5 + i * 0.7 * along));
    for (const sum of SUMS) {
      const options = { dimensions, basis, sum, octaves: geometricOctaves(90, 5000, 7, 0.6, 2.1) };
      const alone = series(60, (i) => noiseAt(options, ...track.map((axis) => axis.slice(i, i + 1)))[0]);
      expect(alone).toEqual(noiseAt(options, ...track));
    }
  });

  test.each(BASES)('%s uses its range and never leaves it', (basis) => {
    for (const sum of SUMS) {
      const values = noiseAt({ dimensions, basis, sum, ridgeOffset: 0.7 }, x.subarray(0, 20_000), y, z).sort();
      expect(values[0]).toBeGreaterThan(-1.00001);
      expect(values.at(-1)).toBeLessThan(1.00001);
      expect(values.at(-1) - values[0]).toBeGreaterThan(1.4);
    }
  });

  test.each(BASES.slice(0, -1))('%s has no steps', (basis) => {
    const walk = [0.6, 0.64, 0.48].map((along) => series(100_000, (i) => i * 1e-3 * along - 20));
    const values = noiseAt({ dimensions, basis }, ...walk);
    const steepest = values.reduce((most, value, i) => Math.max(most, Math.abs(value - (values[i - 1] ?? value))), 0);
    expect(steepest / 1e-3).toBeLessThan(8);
  });
});
