import { expect, test } from 'vitest';
import { MOON } from '../../../../test/support/sites.ts';
import { meanOf, surfaceOf } from '../../../../test/support/surfaces.ts';
import { RayLayout } from '../../../layers/shared/rays.ts';
import { createRetention } from './retention.ts';

const constant = (a) => ({ kind: 'constant', a, min: null, max: null });
const NO_RAYS = { rays: { enabled: false } };
const ONE_RAY = { seed: 3, count: constant(1), width_degrees: constant(22) };
const PLAIN = { patchiness: 0, length_spread: constant(0), oblique: { enabled: false } };
const excessOf = (albedo) => ((albedo - 0.08) / 0.03 - 1) * 0.202;
const polar = (range, azimuth) => [range * Math.cos(azimuth), range * Math.sin(azimuth)];
const ring = (range, count = 720) => Array.from({ length: count }, (_, i) => polar(range, (2 * Math.PI * i) / count));

const withCraters = (manual, layer, more = {}) =>
  surfaceOf({
    layers: [{ type: 'craters', generate: false, manual }],
    albedo: { layers: [{ type: 'craters', ...layer }] },
    ...more,
  });

const azimuthOfRay = (id) => new RayLayout(ONE_RAY).raysOf(id)[0].azimuth;

/** How far along a direction the ground is brightened, by bisection. */
function lengthAlong(surface, azimuth, [x, y] = [0, 0]) {
  let [inside, outside] = [0, 2e5];
  for (let step = 0; step < 30; step++) {
    const middle = (inside + outside) / 2;
    const [east, north] = polar(middle, azimuth);
    if (surface.at([[x + east, y + north]])[0][0] > 0.11) inside = middle;
    else outside = middle;
  }
  return inside;
}

test("interior, ejecta and the cap have Tycho's contrasts", async () => {
  const { at } = await withCraters([{ diameter: 200 }], NO_RAYS);
  const [inside, rim, near, far, beyond] = at([50, 100, 150, 200, 300].map((x) => [x, 0]))[0];
  expect(inside).toBeCloseTo(0.1296, 5);
  expect(rim).toBeCloseTo(0.12129, 5);
  expect(excessOf(near)).toBeCloseTo(0.020462, 6);
  expect(excessOf(far)).toBeCloseTo(0.006942, 6);
  expect(beyond).toBe(0.11);
  const twice = await withCraters([{ diameter: 200 }, { diameter: 100 }], NO_RAYS);
  expect(twice.at([[0, 0]])[0][0]).toBeCloseTo(0.14238, 5);
});

test('brightness lasts longer for larger craters, and fades by its exponent', async () => {
  const times = { small_diameter: 1e3, small_myr: 5, mid_diameter: 5e3, mid_myr: 750, large_diameter: 5e4 };
  const retention = createRetention({ ...times, large_myr: 900, scale: 1 });
  expect([500, 2e3, 3e3, 5e4, 6e4].map((size) => Number(retention(size).toPrecision(4)))).toEqual([
    5, 43.27, 152.9, 750, 900,
  ]);
  const { at } = await withCraters([{ diameter: 200, age_gyr: 0.0025 }], { fade_exponent: 2 });
  expect(excessOf(at([[0, 0]])[0][0])).toBeCloseTo(0.132 / 4, 9);
});

test.each([
  [250, 469.9],
  [1000, 2733],
  [10_000, 50_880],
])('a crater of %i m has rays of %f m', async (diameter, lengthM) => {
  const surface = await withCraters([{ diameter, id: 7 }], { ejecta_excess: 0, rays: { ...PLAIN, layout: ONE_RAY } });
  const azimuth = azimuthOfRay(7);
  expect(lengthAlong(surface, azimuth) / lengthM).toBeCloseTo(1, 3);
  expect(surface.at([polar(diameter * 0.500001, azimuth)])[0][0]).toBeCloseTo(0.11713, 5);
  // Beyond a diameter it keeps its width.
  const halfAngle = Math.atan(Math.sin((11 * Math.PI) / 180) / 1.5);
  const across = (share) => polar((1.5 * diameter) / Math.cos(halfAngle), azimuth + share * halfAngle);
  expect(surface.at([across(0.98), across(1.02)])[0].map((albedo) => albedo > 0.11)).toEqual([true, false]);
});

test('on the Moon a long ray follows its great circle', async () => {
  const layer = { ejecta_excess: 0, rays: { ...PLAIN, layout: ONE_RAY } };
  const { at } = await withCraters([{ x: 0, y: 0, diameter: 85_000, id: 7 }], layer, { body: MOON });
  const along = (share) => {
    const angle = (share * 6590 * 42.5 ** 1.27) / MOON.radius;
    const [east, north] = polar(Math.sin(angle), azimuthOfRay(7));
    return [Math.atan2(east, Math.cos(angle)), Math.asin(north)].map((radians) => (radians * 180) / Math.PI);
  };
  expect(at([along(0.99), along(1.01)], 1000)[0].map((albedo) => albedo > 0.11)).toEqual([true, false]);
});

test.each([
  [0, 1.2671],
  [Math.PI, 0.7498],
])('an oblique impact stretches a ray %f from downrange by %f', async (turn, stretch) => {
  const oblique = {
    heading: azimuthOfRay(7) + turn,
    asymmetric_degrees: 90,
    forbidden_degrees: 0,
    butterfly_degrees: 0,
  };
  const rays = { ...PLAIN, layout: ONE_RAY, oblique: { ...oblique, downrange_speed_ratio: constant(1.3) } };
  const surface = await withCraters([{ diameter: 1000, id: 7 }], { ejecta_excess: 0, rays });
  expect(lengthAlong(surface, azimuthOfRay(7)) / 2733).toBeCloseTo(stretch, 3);
});

test('50%, 17.9% and 3.0% of impacts are below 45°, 25° and 10°', async () => {
  const manual = Array.from({ length: 1500 }, (_, i) => ({ x: 3000 * i, diameter: 250, id: i + 1 }));
  const places = manual.map(({ x, id }) => polar(200, azimuthOfRay(id)).map((part, axis) => part + (axis ? 0 : x)));
  for (const [degrees, share] of [
    [45, 0.5],
    [25, 0.179],
    [10, 0.03],
  ]) {
    const oblique = { forbidden_degrees: degrees, zone_half_width_degrees: 180 };
    const { at } = await withCraters(manual, { ejecta_excess: 0, rays: { ...PLAIN, layout: ONE_RAY, oblique } });
    const rayless = meanOf(at(places)[0].map((albedo) => albedo === 0.11));
    expect(Math.abs(rayless - share)).toBeLessThan(3.5 * Math.sqrt((share * (1 - share)) / manual.length));
  }
});

test('the rays of a population, measured from the map, lengthen as the radius to the power 1.27', async () => {
  const medianOver = async (diameter) => {
    const lengths = [];
    for (let id = 1; id <= 40; id++) {
      const surface = await withCraters([{ diameter, id }], {
        ejecta_excess: 0,
        rays: { layout: ONE_RAY, oblique: { enabled: false } },
      });
      lengths.push(lengthAlong(surface, azimuthOfRay(id)));
    }
    return lengths.sort((a, b) => a - b)[20];
  };
  const [small, large] = [await medianOver(500), await medianOver(8000)];
  expect(Math.log(large / small) / Math.log(16)).toBeCloseTo(1.27, 3);
  expect(Math.abs(Math.log(small / (6590 * 0.25 ** 1.27)))).toBeLessThan(0.25);
});

test('streaks take away half their share on average, as many times round as their width says, with no seam', async () => {
  const { at } = await withCraters([{ diameter: 200 }], {
    ...NO_RAYS,
    texture: { streaks: 1, streak_width_degrees: 6 },
  });
  const left = at(ring(150, 3600))[0].map((albedo) => excessOf(albedo) / 0.020462);
  expect(meanOf(left)).toBeCloseTo(0.5, 1);
  expect(Math.max(...left.map((share, i) => Math.abs(share - left.at(i - 1))))).toBeLessThan(0.15);
  const filaments = left.filter((share, i) => share > 0.5 && left.at(i - 1) <= 0.5).length;
  expect(filaments).toBeGreaterThan(30);
  expect(filaments).toBeLessThan(90);
});

const ROUND = { share: 1, scale: constant(1), raggedness: 0, feather: 1e-4 };
const zonesOf = (more = {}) => ({
  ...NO_RAYS,
  interior_excess: 0,
  ejecta_excess: 0,
  zones: {
    enabled: true,
    proximal_high: { ...ROUND, change: constant(0.12) },
    proximal_low: { ...ROUND, change: constant(-0.09) },
    distal_high: { ...ROUND, change: constant(0.02) },
    distal_low: { ...ROUND, change: constant(-0.04) },
    ...more,
  },
});
const changesAt = ({ at }, places) => at(places)[0].map((albedo) => Number((albedo / 0.11 - 1).toFixed(6)) + 0);

test('the zones of an 18.8 m crater end at 28.2, 54.5, 796.9 and 1777.8 m, and each hides the next', async () => {
  const places = [28.2, 54.5, 796.9, 1777.8].flatMap((range) => [polar(range * 0.998, 1), polar(range * 1.002, 1)]);
  const changes = changesAt(await withCraters([{ diameter: 18.8 }], zonesOf()), places);
  expect(changes).toEqual([0.12, -0.09, -0.09, 0.02, 0.02, -0.04, -0.04, 0]);
});

test('a 50 m crater darkens ground 12.6 km away, and a 10 m one digs up no fresh soil', async () => {
  const zones = zonesOf({ distal_high: { share: 0 } });
  expect(
    changesAt(await withCraters([{ diameter: 50 }], zones), [
      [12_550, 0],
      [12_600, 0],
    ]),
  ).toEqual([-0.04, 0]);
  expect(changesAt(await withCraters([{ diameter: 10 }], zones), [[8, 0]])).toEqual([-0.09]);
});

test('a hollow is sheltered from the jet for its depth over the tangent of the angle', async () => {
  const layers = [
    { type: 'craters', generate: false, manual: [{ diameter: 18.8 }] },
    { type: 'craters', generate: false, manual: [{ x: 1200, diameter: 200 }] },
  ];
  const surface = await withCraters([], { ...zonesOf({ shadows: { enabled: true } }), max_diameter: 20 }, { layers });
  // Its far rim stands about 7 m high, and 7 m / tan 3° is 134 m.
  expect(
    changesAt(surface, [
      [1050, 0],
      [1200, 0],
      [1370, 0],
      [1520, 0],
      [-1200, 0],
    ]),
  ).toEqual([-0.04, 0, 0, -0.04, -0.04]);
});

test.each([
  [{ crater_layer: 1 }, /albedo.layers\[0\].crater_layer: .* below 1, not 1/],
  [{ rays: { length_coefficient: 1e300 } }, /albedo.layers\[0\]: rays, ejecta or zones could reach beyond/],
  [{ max_maturity: 0.1 }, /max_maturity: must be at least background_maturity/],
  [{ rays: { oblique: { butterfly_degrees: 30 } } }, /rays.oblique.butterfly_degrees: must be at most/],
  [{ zones: { enabled: true, distal_low: { change: constant(-1) } } }, /zones.distal_low.change: can draw -1/],
])('refuses %j', async (layer, message) => {
  await expect(withCraters([{ diameter: 10 }], layer)).rejects.toThrow(message);
});

test('needs a crater layer', async () => {
  await expect(withCraters([], {}, { layers: [] })).rejects.toThrow(/albedo.layers\[0\]: needs a craters layer/);
});

test.each([0.02, 0.045, 0.08])('ground as dark as %d has the contrast of ground at 0.1', async (value) => {
  const contrastOf = async (value, layer) => {
    const albedo = { source: { type: 'synthetic', value }, layers: [{ type: 'craters', ...layer }] };
    const [band] = (await withCraters([{ diameter: 1000 }], {}, { albedo })).at(ring(2200, 90));
    return Math.max(...band) / Math.min(...band);
  };
  expect(await contrastOf(0.1)).toBeGreaterThan(1.02);
  expect(await contrastOf(value)).toBeCloseTo(await contrastOf(0.1), 6);
  expect(await contrastOf(value, { origin_reflectance: 0.08 })).toBe(1);
});
