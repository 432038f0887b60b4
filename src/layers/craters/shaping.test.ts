import { describe, expect, test } from 'vitest';
import { demOf, MOON, projectOf, terrainOf } from '../../../test/support/sites.ts';
import { Terrain } from '../../scene/terrain.ts';
import { DU_HARMONICS, duSpectrum } from './du-2024.ts';

const R = 100;
const AZIMUTHS = Array.from({ length: 180 }, (_, i) => (i * Math.PI) / 90);
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const rms = (values) => Math.sqrt(mean(values.map((value) => value ** 2)));
const steps = (from, to, count) => Array.from({ length: count + 1 }, (_, i) => from + ((to - from) * i) / count);

/** One crater of radius R at the origin, read in polar coordinates. */
async function crater(apply, { age_gyr = 0, gradient = 0, ...layer } = {}, spacingM = 0.1) {
  const files = {
    'tilt.tif': await demOf({ left: -500, top: 500, cell: 50, width: 20, height: 20 }, (x) => gradient * x),
  };
  const layers = [{ type: 'craters', generate: false, manual: [{ diameter: 2 * R, age_gyr }], apply, ...layer }];
  const project = await projectOf({ base: { type: 'raster', path: 'tilt.tif' }, layers }, files);
  const terrain = new Terrain(project);
  const along = (xs, azimuth = 0) => {
    const [east, north] = [Math.cos, Math.sin].map((part) => xs.map((x) => R * x * part(azimuth)));
    return [...terrain.heightsAt(east, north, spacingM)].map((height, i) => height - gradient * east[i]);
  };
  const { field } = project.ground.layers[0];
  const xs = steps(0.6, 1.5, 1800);
  return {
    along,
    around: (x) => AZIMUTHS.map((azimuth) => along([x], azimuth)[0]),
    crest(azimuth) {
      const heights = along(xs, azimuth);
      return xs[heights.indexOf(Math.max(...heights))];
    },
    outline: field.outline(field.near({ x: 0, y: 0, z: 0, radius: 0 }, 1), 0),
    listed: terrain.features('craters', { minX: 0, minY: 0, maxX: 0, maxY: 0 }, 1)[0],
  };
}
const irregular = (fields) => ({ irregularity: { enabled: true, manual: true, elongated_share: 0, ...fields } });
const minus = (a, b) => a.map((value, i) => value - b[i]);
const constant = (a) => ({ kind: 'constant', a });

describe('outlines', () => {
  test('a power-law crest has the RMS and the spectrum asked for, and is where `outline` says', async () => {
    const { crest, outline } = await crater(irregular({ roughness: constant(0.04), max_harmonic: 9 }));
    const deviations = AZIMUTHS.map((azimuth) => crest(azimuth) - 1);
    const amplitude = (k) =>
      2 * Math.hypot(...[Math.cos, Math.sin].map((part) => mean(deviations.map((d, i) => d * part(k * AZIMUTHS[i])))));
    expect(rms(deviations)).toBeCloseTo(0.04, 3);
    expect(amplitude(2) / amplitude(8)).toBeCloseTo(8, 0);
    expect(Math.max(amplitude(1), amplitude(10))).toBeLessThan(1e-4);
    expect(
      rms(
        minus(
          deviations,
          AZIMUTHS.map((azimuth) => outline(azimuth) / R - 1),
        ),
      ),
    ).toBeLessThan(4e-4);
  });

  test('an ellipse points along its heading and keeps its area', async () => {
    const { crest, outline } = await crater(
      irregular({ rough_share: 0, elongated_share: 1, ellipticity: constant(1.44), heading: 0.5 }),
    );
    expect([crest(0.5), crest(0.5 + Math.PI / 2)]).toEqual([expect.closeTo(1.2, 3), expect.closeTo(1 / 1.2, 2.9)]);
    expect(mean(AZIMUTHS.map((azimuth) => outline(azimuth) ** 2))).toBeCloseTo(R * R, 3);
  });

  test.each([
    [300, 0.00961],
    [5000, 0.01182],
    [20_000, 0.02604],
    [50_000, 0.02764],
    [140_000, 0.04066],
  ])("Du's spectrum at %d m has an RMS of %d", (diameterM, expected) => {
    const amplitudes = steps(1, DU_HARMONICS, DU_HARMONICS - 1)
      .map(Math.round)
      .map(duSpectrum(diameterM, undefined));
    expect(rms(amplitudes) * Math.sqrt(DU_HARMONICS / 2)).toBeCloseTo(expected, 5);
  });

  test("Du's rim is cut with that RMS, and keeps within max_deviation", async () => {
    const deviations = async (fields) => {
      const { crest } = await crater(irregular({ model: 'du_2024', ...fields }));
      return AZIMUTHS.map((azimuth) => Math.abs(crest(azimuth) - 1));
    };
    expect(rms(await deviations({ scatter: false }))).toBeCloseTo(0.00961, 3);
    expect(Math.max(...(await deviations({ max_deviation: 0.005 })))).toBeCloseTo(0.005, 3);
  });

  test('marks move the wall by about their amplitude, and neither floor nor rim', async () => {
    const [plain, marked] = await Promise.all([
      crater({}),
      crater(irregular({ rough_share: 0, marks_share: 1, marks_amplitude: constant(0.02) })),
    ]);
    const wallSlope = 2 * 0.17 * 2 * R * 0.6;
    const shifts = minus(marked.around(0.6), plain.around(0.6)).map((height) => height / wallSlope);
    expect(rms(shifts) / 0.02).toBeCloseTo(0.52, 0.7);
    for (const x of [0.19, 1.001]) expect(rms(minus(marked.around(x), plain.around(x)))).toBe(0);
  });

  test.each([
    { manual: false },
    { min_diameter: 201 },
    { max_diameter: 199 },
    { min_age_gyr: 0.2 },
    { max_age_gyr: 0.05 },
  ])('with %j the crater stays round', async (fields) =>
    expect((await crater(irregular(fields), { age_gyr: 0.1 })).outline(1)).toBe(R),
  );
});

test('a smoothed rim is the Gaussian blur of the sharp one, within its band', async () => {
  const [sharp, smooth] = await Promise.all([
    crater({}),
    crater({ rim_smoothing: { sigma_radii: 0.04, shape: 'linear', strength: 0.5 } }),
  ]);
  const offsets = steps(-4, 4, 800);
  const weights = offsets.map((z) => Math.exp((-z * z) / 2));
  for (const x of [0.79, 0.9, 0.987, 1, 1.05, 1.21]) {
    const blurred = mean(sharp.along(offsets.map((z) => x + 0.04 * z)).map((h, i) => h * weights[i])) / mean(weights);
    const [h] = sharp.along([x]);
    expect(smooth.along([x])[0]).toBeCloseTo(h + 0.5 * Math.max(0, 1 - Math.abs(x - 1) / 0.2) * (blurred - h), 1.4);
  }
});

describe('noise and texture', () => {
  const ejectaM = 0.14 * R ** 0.74;
  test.each([
    [{ noise: { amplitude: 0.01 } }, 0.7, 2, [2.001]],
    [{ noise: { rim_amplitude: 0.01 } }, 1, 2, [0.799, 1.201]],
    [{ texture: { wall_streaks: 0.01 } }, 0.7, 2, [0.249, 1.001]],
    [{ texture: { ejecta: 0.5 } }, 2.2, (0.5 * ejectaM * (2.2 ** -3 - 1 / 27)) / (26 / 27), [0.999, 3.001]],
  ])('%j keeps within its amplitude and its band', async (apply, x, amplitudeM, outside) => {
    const [plain, rough] = await Promise.all([crater({}), crater(apply)]);
    const added = (radii) => minus(rough.around(radii), plain.around(radii));
    expect(Math.max(...added(x).map(Math.abs))).toBeLessThan(amplitudeM);
    expect(rms(added(x))).toBeGreaterThan(0.12 * amplitudeM);
    for (const radii of outside) expect(rms(added(radii))).toBe(0);
  });

  test('texture is gone from a worn crater, and from a grid too coarse for it', async () => {
    const texture = { wall_streaks: 0.01, ejecta: 1 };
    for (const [options, spacingM] of [
      [{ age_gyr: 0.7 }, 0.1],
      [{}, 15],
    ]) {
      const [plain, rough] = await Promise.all([crater({}, options, spacingM), crater({ texture }, options, spacingM)]);
      expect(rough.along(steps(0, 3, 30))).toEqual(plain.along(steps(0, 3, 30)));
    }
  });

  test('mantling hides older relief as the ejecta thin, with no step at the rim', async () => {
    const apply = { datum: 'mean_height', texture: { mantling: 0.9 } };
    const [level, tilted] = await Promise.all([crater(apply), crater(apply, { gradient: 0.1 })]);
    const xs = [0.9999, 1.0001, 1.5, 2.5, 3.1];
    const hidden = minus(level.along(xs), tilted.along(xs)).map((height, i) => height / (0.1 * R * xs[i]));
    expect(hidden).toEqual(xs.map((x) => expect.closeTo(Math.max(0, (0.9 * (x ** -3 - 1 / 27)) / (26 / 27)), 3)));
  });
});

describe('on a slope', () => {
  const slope = { enabled: true, floor_offset: constant(0.1), upslope_rim: 0.25 };
  test.each([
    [0.2, 1],
    [Math.tan(Math.PI / 72), 0.5],
    [0, 0],
  ])('of %d the floor slides downhill and the uphill rim sinks', async (gradient, share) => {
    const { along } = await crater({ datum: 'plane', slope }, { gradient });
    const xs = steps(-0.5, 0.5, 1000);
    const heights = along(xs);
    expect(xs[heights.indexOf(Math.min(...heights))]).toBeCloseTo(-0.2 * share, 2);
    const rims = [0, 1, 2].map((quarter) => along([1], (quarter * Math.PI) / 2)[0] / (0.036822095 * 2 * R));
    expect(rims).toEqual([1 - 0.75 * share, 1, 1].map((left) => expect.closeTo(left, 4)));
  });

  test.each(['freshness', 'diffusion'])('%s wears a crater faster, up to the cap', async (type) => {
    const freshness = async (age_gyr, gradient) =>
      (
        await crater(
          { slope: { critical_gradient: 0.5, max_wear_rate: 3 } },
          { age_gyr, gradient, degradation: { type } },
        )
      ).listed.freshness;
    expect(await freshness(0.3, 0.25)).toBeCloseTo(await freshness(0.4, 0), 6);
    expect(await freshness(0.3, 0.7)).toBeCloseTo(await freshness(0.9, 0), 6);
    expect(await freshness(0.3, 0)).toBeGreaterThan(await freshness(0.4, 0));
  });
});

test('a shaped crater on the Moon is the one on a plane', async () => {
  const apply = {
    ...irregular({ elongated_share: 1, marks_share: 1 }),
    noise: { amplitude: 0.01 },
    texture: { ejecta: 1 },
  };
  const layers = [{ type: 'craters', generate: false, manual: [{ diameter: 100, id: 4 }], apply }];
  const [plane, moon] = await Promise.all([terrainOf({ layers }), terrainOf({ body: MOON, layers })]);
  const degree = (MOON.radius * Math.PI) / 180;
  for (const [x, y] of [
    [30, 20],
    [-45, 25],
    [10, -90],
  ])
    expect(moon.heightAt(x / degree, y / degree, 0.5)).toBeCloseTo(plane.heightAt(x, y, 0.5), 4);
});

test.each([
  [{ slope: { enabled: true } }, 'apply.datum: must be "plane"'],
  [{ datum: 'plane', slope: { enabled: true, floor_offset: { b: 0.23 } } }, 'apply.slope.floor_offset: can draw 0.23'],
  [irregular({ roughness: { b: 0.11 } }), 'irregularity.roughness: must stay below 0.1066'],
  [irregular({ ellipticity: { a: 0.9 } }), 'irregularity.ellipticity: can draw 0.9'],
  [irregular({ min_harmonic: 13 }), 'irregularity.max_harmonic: must be at least'],
  [irregular({ marks_share: 1, marks_amplitude: { b: 0.03 } }), 'irregularity.marks_amplitude: can draw 0.03'],
  [irregular({ marks_share: 1, marks_fade_radii: 0.2 }), 'irregularity.marks_fade_radii: must be at most 0.1'],
])('%j is refused', (apply, message) => expect(crater(apply)).rejects.toThrow(message));
