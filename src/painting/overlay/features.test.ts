import fc from 'fast-check';
import { expect, test } from 'vitest';
import { differences, disc, GREEN, paint, planOf, SEA, settingsOf } from '../../../test/support/worlds.ts';
import { pictureHash } from '../../commands/painted/picture-hash.ts';
import { overlayMap } from '../maps/plan-maps.ts';
import { Planner } from '../plan/planner.ts';
import { overlayJson, overlayRecord } from './record.ts';

const [WIDTH, HEIGHT] = [200, 100];
const [WOOD, ROAD, PIN, CLEAR] = [
  [0, 128, 0],
  [90, 60, 30],
  [255, 0, 255],
  [0, 0, 0, 0],
];
const marks = [
  { name: 'wood', rgb: WOOD },
  { name: 'road', rgb: ROAD, kind: 'path', width_m: 8 },
  { name: 'pin', rgb: PIN, coast_jitter: 0 },
];
const painting = paint(WIDTH, HEIGHT, (x, y) => (disc(WIDTH, 100, 50, 40)(x, y) ? GREEN : SEA));
const sheet = (colourAt) => paint(WIDTH, HEIGHT, (x, y) => colourAt(x, y) || CLEAR);
const planner = new Planner(pictureHash);
/** A pixel is 10 m. */
const planWith = (colourAt) => planner.plan(settingsOf({ marks }), { painting, overlay: sheet(colourAt) });

/** Whether a pixel is under a round brush drawn between two points, which may lie past the seam. */
const stroke =
  (radius, [x0, y0], [x1, y1]) =>
  (x, y) =>
    [x - WIDTH, x, x + WIDTH].some((each) => {
      const [dx, dy] = [each + 0.5 - x0, y + 0.5 - y0];
      const t = Math.min(1, Math.max(0, (dx * (x1 - x0) + dy * (y1 - y0)) / ((x1 - x0) ** 2 + (y1 - y0) ** 2)));
      return Math.hypot(dx - t * (x1 - x0), dy - t * (y1 - y0)) < radius;
    });
const pathsOf = (...strokes) => overlayRecord(planWith((x, y) => strokes.some((is) => is(x, y)) && ROAD)).features;
const endsOf = ({ points_m }) => [points_m[0], points_m.at(-1)];

test('an area across the seam is one feature, and specks and stray colours are counted', () => {
  const plan = planWith((x, y) => {
    if (y >= 20 && y < 30 && (x >= 194 || x < 14)) return [10, 120, 10];
    if (y === 60 && x < 5) return WOOD;
    return y === 70 ? [255, 255, 255] : y === 80 && [...WOOD, 60];
  });
  const record = JSON.parse(overlayJson(overlayRecord(plan)));
  expect(record).toMatchObject({ format_version: 1, circumference_m: 2000, dropped_px: WIDTH });
  expect(record.marks[0]).toMatchObject({ index: 1, pixels: 205, pieces: 1, specks: 1 });
  expect(record.features).toMatchObject([
    { mark: 'wood', centre_m: [40, 250], area_m2: 20_000, radius_m: 79.788, extent_m: [1940, 200, 2140, 300] },
  ]);
});

test("a ring's centre lies on it", () => {
  const isRing = (x, y) => disc(WIDTH, 50, 50, 30)(x, y) && !disc(WIDTH, 50, 50, 25)(x, y);
  const [{ centre_m }] = overlayRecord(planWith((x, y) => isRing(x, y) && WOOD)).features;
  expect(isRing(...centre_m.map((metres) => Math.floor(metres / 10)))).toBe(true);
  const [loop, ...others] = pathsOf(isRing);
  expect([others, loop.points_m[0]]).toEqual([[], loop.points_m.at(-1)]);
  expect(loop.length_m / (2 * Math.PI * 275)).toBeCloseTo(1, 1.5);
});

test('a straight stroke of any width and bearing is one line of its length, even across the seam', () => {
  const whole = (min, max) => fc.integer({ min, max });
  const property = fc.property(whole(0, 199), whole(0, 179), whole(8, 60), (x, degrees, tenths) => {
    const [east, south] = [Math.cos, Math.sin].map((turn) => 40 * turn((degrees * Math.PI) / 180));
    const paths = pathsOf(stroke(tenths / 10, [x - east, 50 - south], [x + east, 50 + south]));
    expect(paths.length).toBe(1);
    expect(Math.abs(paths[0].length_m - 800)).toBeLessThan(25 + tenths);
    const xs = paths[0].points_m.map(([each]) => each);
    expect([Math.min(...xs) >= 0, Math.max(...xs) - Math.min(...xs) < 900]).toEqual([true, true]);
  });
  fc.assert(property, { seed: 7, numRuns: 15 });
});

test('forks and crossings keep every arm, and the arms meet at one point', () => {
  const fork = [
    [60, 10],
    [30, 80],
    [95, 75],
  ].map((end) => stroke(3, [60, 50], end));
  const cross = [stroke(2.5, [120, 20], [180, 80]), stroke(2.5, [180, 20], [120, 80])];
  for (const [strokes, arms, totalM] of [
    [fork, 3, 1254],
    [cross, 4, 1697],
  ]) {
    const paths = pathsOf(...strokes);
    expect([paths.length, new Set(paths.flatMap(endsOf).map(String)).size]).toEqual([arms, arms + 1]);
    expect(paths.reduce((sum, path) => sum + path.length_m, 0) / totalM).toBeCloseTo(1, 1);
  }
});

test('a road right round the world is one line', () => {
  expect(pathsOf((_, y) => y < 3)).toMatchObject([{ length_m: 2000 }]);
});

test('a road a pixel wide shows unbroken on a small map, even through a wood', () => {
  const { rgb } = overlayMap(
    planWith((_, y) => (y === 43 ? ROAD : WOOD)),
    { width: 20, height: 10 },
  );
  expect([...rgb.subarray(3 * 80, 3 * 100)]).toEqual(Array(20).fill(ROAD).flat());
});

test('only a mark with coast_jitter reaches the shape', () => {
  const settings = settingsOf({ marks, planet: { coast_jitter_px: 5 } });
  const shapeUnder = (rgb) => planner.plan(settings, { painting, overlay: sheet(() => rgb) }).shape.classes;
  const bare = planOf(painting, { planet: { coast_jitter_px: 5 } });
  expect(differences(shapeUnder(WOOD), bare.shape.classes)).toBe(0);
  expect(differences(shapeUnder(PIN), bare.painted.classes)).toBe(0);
  expect(differences(shapeUnder(ROAD), bare.painted.classes)).toBeGreaterThan(100);
});
