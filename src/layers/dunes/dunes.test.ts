import { describe, expect, test } from 'vitest';
import {
  differences,
  groundOf,
  least,
  mean,
  most,
  peaksOf,
  runsOf,
  square,
  survey,
  transect,
} from '../../../test/support/layers.ts';
import { MOON } from '../../../test/support/sites.ts';
import { group } from '../../core/input/fields.ts';
import { Barchan } from './barchans.ts';
import { duneFields } from './schema.ts';

const dunes = (config, more) => groundOf([{ type: 'dunes', ...config }], more);
const degrees = (gradient) => (Math.atan(gradient) * 180) / Math.PI;
const STRAIGHT = { shape: 'transverse', sinuosity: 0, defects: 0 };

/** The surface's slope in degrees, by central differences, at points of a lattice. */
function slopesOf(ground, side, step) {
  const [east, west, north, south] = [
    [1, 0],
    [-1, 0],
    [0, 1],
    [0, -1],
  ].map(
    ([dx, dy]) =>
      survey(ground, side * side, (i) => [(i % side) * step + dx * 0.01, Math.floor(i / side) * step + dy * 0.01], 1)
        .heights,
  );
  return east.map((_, i) => degrees(Math.hypot(east[i] - west[i], north[i] - south[i]) / 0.02));
}

describe('a barchan 400 m wide', () => {
  const barchan = (config = {}, widthM = 400) => new Barchan(group('', duneFields).parse(config)).resize(widthM, 0);

  test('has the proportions of the model', () => {
    const dune = barchan();
    expect(dune.heightAt(0, 0)).toBeCloseTo(26.667, 3);
    expect(dune.heightAt(-151.23 / 2, 0)).toBeCloseTo(9.428, 2);
    const alongAxis = Array.from({ length: 25_000 }, (_, i) => dune.heightAt(i / 100 - 200, 0));
    expect(alongAxis.findIndex((z) => z > 0) / 100 - 200).toBeCloseTo(-151.23, 1);
    expect(alongAxis.findLastIndex((z) => z > 0) / 100 - 200).toBeCloseTo(42.68, 1);
    expect(degrees(most(differences(alongAxis)) * 100)).toBeCloseTo(17.7, 1);
    expect(dune.heightAt(242.67, 199.99)).toBeGreaterThan(0);
    expect(dune.heightAt(242.67, 200)).toBe(0);
    expect(dune.heightAt(250, 199.99)).toBe(0);
  });

  test('is a dome below min_width', () => {
    const dome = barchan({ min_width: 400 });
    for (const [x, y] of [
      [200, 0],
      [-200, 0],
      [0, 100],
    ])
      expect(dome.heightAt(x, y)).toBeCloseTo(26.667 * Math.SQRT1_2 ** 1.8, 3);
  });

  test.each([{}, { horn_length: 0 }, { horn_length: 25, height_ratio: 0.1 }])(
    'has no step, and ends within its bounds: %o',
    (config) => {
      const dune = barchan(config).resize(400, 0.25);
      for (let y = -199; y < 200; y += 6) {
        const { minX, maxX } = dune.bounds;
        const half = (maxX - minX) / 2;
        const heights = Array.from({ length: 1001 }, (_, i) => dune.heightAt(minX + (i / 500) * half, y));
        expect([heights[0], heights[1000]]).toEqual([0, 0]);
        expect(most(differences(heights).map(Math.abs)) / (half / 500)).toBeLessThan(0.63);
      }
    },
  );
});

test('barchans are as many and as high as asked', async () => {
  const { heights } = square(await dunes({ shape: 'dome', width_spread: 0, width: 200, density: 0.4 }), 250, 120, 1);
  // Each dome holds H · (w/2)² · length · 2π ∫ s cos^1.8(πs/2) ds, and that integral is 0.1583.
  const volume = (200 / 15) * 100 ** 2 * 2 * 2 * Math.PI * 0.1583;
  expect((mean(heights) * 800 ** 2) / volume).toBeCloseTo(0.4, 1);
  expect(most(heights) / (200 / 15)).toBeCloseTo(1, 1);
});

test('transverse dunes have the spacing, height and faces asked for, along the wind', async () => {
  const { heights, sand } = transect(await dunes({ ...STRAIGHT, wind_azimuth: 2 }), {
    from: [30, -70],
    azimuth: 2,
    step: 0.1,
    count: 20_000,
  });
  for (const gap of differences(peaksOf(heights))) expect(gap / 10).toBeCloseTo(550, 0);
  expect(most(heights)).toBeCloseTo(20, 3);
  const rises = differences(heights);
  expect(degrees(-least(rises) * 10)).toBeCloseTo(32, 6);
  expect(mean(runsOf(rises, (rise) => rise > 0)) / 10).toBeCloseTo(113.4, 0);
  expect(mean(runsOf(rises, (rise) => rise < 0)) / 10).toBeCloseTo(32, 0);
  expect([least(sand), most(sand)]).toEqual([0, 1]);
});

test('linear dunes lie along the wind, with flanks of 54.9 m', async () => {
  const ground = await dunes({ ...STRAIGHT, shape: 'linear' });
  const { heights } = transect(ground, { from: [0, 100], azimuth: Math.PI / 2, step: 0.1, count: 12_000 });
  expect(differences(peaksOf(heights))).toEqual([5500]);
  expect(mean(runsOf(heights, (z) => z > 0)) / 20).toBeCloseTo(54.9, 0);
  for (const z of transect(ground, { step: 50, count: 20 }).heights) expect(z).toBeCloseTo(20, 5);
});

test.each(['transverse', 'barchanoid', 'barchan'])(
  'curved %s slip faces stand at the angle asked for',
  async (shape) => {
    const config = {
      shape,
      ...(shape === 'barchan' ? { density: 1, spacing: 500 } : { wavelength: 248, height: 24 }),
      slip_face_angle: 0.506,
      wind_azimuth: 0.7,
    };
    const steep = slopesOf(await dunes(config), 90, 23).filter((slope) => slope > 28);
    expect(steep.length).toBeGreaterThan(150);
    expect(steep.filter((slope) => Math.abs(slope - 29) < 0.2).length / steep.length).toBeGreaterThan(0.9);
  },
);

test.each([0.3, 4])(
  'ridges of sinuosity %f keep their spacing, sag by half of defects, and have no step',
  async (sinuosity) => {
    const ground = await dunes({ shape: 'transverse', wavelength: 100, height: 8, defects: 0.5, sinuosity });
    const { heights } = transect(ground, { from: [0, 77], step: 0.5, count: 60_000 });
    const peaks = peaksOf(heights);
    expect(mean(differences(peaks)) / 2 / 100).toBeCloseTo(1, 1);
    expect(mean(peaks.map((peak) => heights[peak])) / 8).toBeCloseTo(0.75, 1);
    expect(most(differences(heights).map(Math.abs)) * 2).toBeLessThan(0.7);
  },
);

test('gaps break a crest at the density asked for', async () => {
  const ground = await dunes({ ...STRAIGHT, wavelength: 50, height: 3, defect_density: 0.002 });
  const { heights } = transect(ground, { azimuth: Math.PI / 2, step: 2, count: 55_000 });
  expect(runsOf(heights, (z) => z < 0.1).length / 200).toBeCloseTo(1, 1);
});

describe('ripples', () => {
  const RIPPLES = { wavelength: 2.1, height: 0.2, lee_fraction: 0.2, interdune_cover: 1 };
  const onLevelSand = async (ripples, line) =>
    transect(await dunes({ density: 0, ripples: { ...RIPPLES, ...ripples } }), { step: 0.021, count: 20_000, ...line })
      .heights;

  test('have the wavelength, height and lee asked for', async () => {
    const heights = await onLevelSand({ sinuosity: 0 }, { from: [0.005, 0] });
    const peaks = peaksOf(heights);
    expect(mean(differences(peaks)) * 0.021).toBeCloseTo(2.1, 2);
    expect(most(heights)).toBeLessThanOrEqual(0.2);
    expect(mean(peaks.map((peak) => heights[peak]))).toBeCloseTo(0.14, 2);
    expect(mean(differences(heights).map((rise) => Number(rise < 0)))).toBeCloseTo(0.2, 1);
  });

  test('keep their wavelength through bends and forks, and forks leave no step', async () => {
    const forked = await onLevelSand({ defect_density: 0.099 });
    const crests = runsOf(forked, (z) => z > 0.056).length;
    expect(Math.abs(420 / crests / 2.1 - 1)).toBeLessThan(0.1);
    expect(most(differences(forked).map(Math.abs))).toBeLessThan(0.04);
    expect(forked).not.toEqual(await onLevelSand({}));
  });

  test('crowd on a slip face by 1 + coupling · tan(slip)', async () => {
    const line = { from: [3, 0], step: 0.01, count: 2600 };
    const [bare, rippled] = await Promise.all(
      [{}, { ...RIPPLES, sinuosity: 0 }].map(
        async (ripples) => transect(await dunes({ ...STRAIGHT, ripples }), line).heights,
      ),
    );
    expect(mean(differences(peaksOf(rippled.map((z, i) => z - bare[i])))) / 100).toBeCloseTo(
      2.1 / (1 + Math.tan(0.5585)),
      2,
    );
  });
});

test('grainflows mark only the slip face, by their thickness, and run down it', async () => {
  const placeAt = (i) => [(i % 200) * 0.25 - 10, Math.floor(i / 200) * 0.1];
  const [bare, marked] = await Promise.all(
    [0, 0.3].map(
      async (cover) => survey(await dunes({ ...STRAIGHT, grainflows: { cover } }), 40_000, placeAt, 0.1).heights,
    ),
  );
  const marks = marked.map((z, i) => z - bare[i]);
  expect(most(marks)).toBeCloseTo(0.015, 3);
  expect(least(marks)).toBeCloseTo(-0.015 * 0.85, 2);
  expect(marks.filter((mark, i) => mark !== 0 && Math.abs(placeAt(i)[0] - 16) > 16.5)).toEqual([]);
  const lobeLengths = runsOf(marks, (mark) => mark > 0).sort((a, b) => a - b);
  expect(Math.abs(lobeLengths[lobeLengths.length >> 1] * 0.25 - 2.7)).toBeLessThan(0.4);
});

test('on a globe, dunes are true to scale near the anchor and absent from the far side', async () => {
  const ground = await dunes({ ...STRAIGHT, wind_azimuth: Math.PI / 2, anchor_x: 100, anchor_y: 60 }, { body: MOON });
  const { heights } = survey(ground, 3000, (i) => [100, 61 + i / 30_323.35], 1);
  expect(mean(differences(peaksOf(heights)))).toBeCloseTo(550, 0);
  const far = survey(ground, 3000, (i) => [100, -30 - i / 30_323.35], 1);
  expect(most(far.heights) + most(far.sand)).toBeCloseTo(0, 9);
});

test.each(['barchan', 'barchanoid'])('%s dunes too fine for the spacing are flat, but as sandy', async (shape) => {
  const ground = await dunes({ shape });
  const [fine, coarse] = [1, 1000].map((spacing) => square(ground, 120, 171, spacing));
  expect(most(coarse.heights)).toBe(0);
  expect(Math.abs(mean(coarse.sand) / mean(fine.sand) - 1)).toBeLessThan(0.2);
});

test('dunes with no room for their slip faces are refused', () =>
  expect(groundOf([{ type: 'dunes', ...STRAIGHT, wavelength: 20 }])).rejects.toThrow(
    /height: .*about 9\.99\d* m high, not 20/,
  ));

test.each([
  [{ stoss_slope: 0.6 }, /stoss_slope: must be below slip_face_angle/],
  [{ spacing: 1 }, /spacing: must be at least/],
  [{ grainflows: { cover: 1, min_lobe_width: 1 } }, /grainflows.max_lobe_width: must be at least min_lobe_width/],
  [{ ripples: { wavelength: 2, height: 0.1, defect_density: 50 } }, /ripples.defect_density: must be at most 2 /],
  [{ ripples: { wavelength: 2, height: 0.1, fade: { start_samples: 9 } } }, /ripples.fade.end_samples/],
])('refuses %o', (config, message) => expect(dunes(config)).rejects.toThrow(message));

test('deep sand hides fine relief and keeps broad relief, and dunes never lower the ground', async () => {
  const broad = { type: 'noise', stack: [{ wavelength: 900, amplitude: 30, octaves: 1 }] };
  const [cracks, sand] = [
    { type: 'pavement', crack_depth: 0.2 },
    { type: 'dunes', ...STRAIGHT },
  ];
  const [rough, buried, smooth] = await Promise.all(
    [
      [broad, cracks],
      [broad, cracks, sand],
      [broad, sand],
    ].map(async (layers) => transect(await groundOf(layers), { from: [-150, 0], step: 0.02, count: 10_000 }).heights),
  );
  const depths = buried.map((z, i) => z - rough[i]);
  expect(least(depths)).toBe(0);
  expect(most(buried.map((z, i) => (depths[i] > 3 ? Math.abs(z - smooth[i]) : 0)))).toBeLessThan(0.002);
});
