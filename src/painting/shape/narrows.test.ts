import { describe, expect, test } from 'vitest';
import { disc, GREEN, LOWLAND, OCEAN, paint, planOf, SAND, SEA, WHITE } from '../../../test/support/worlds.ts';
import { Patches } from '../picture/patches.ts';
import { findShore } from './shore.ts';

const [WIDTH, HEIGHT] = [300, 150];
const at = (x, y, radius) => disc(WIDTH, x, y, radius);
const CLASSES = [
  OCEAN,
  LOWLAND,
  { name: 'beach', rgb: SAND, uplift_mm_yr: 0.01 },
  { name: 'surf', rgb: WHITE, sea: true },
];

describe.each([
  [1, 4],
  [2, 10],
  [3, 25],
  [4, 50],
])('with seed %i, a jitter of %i px', (seed, jitter) => {
  const shapeOf = (colourAt) => {
    const planet = { coast_jitter_px: jitter, coast_jitter_wavelength_px: 5 * jitter, min_landmass_km2: 0 };
    const plan = planOf(paint(WIDTH, HEIGHT, colourAt), { classes: CLASSES, planet, seed });
    expect(plan.shape.movedPx).toBeGreaterThan(100);
    return plan;
  };
  const patchesOf = ({ classes }, chosen) =>
    new Patches(classes, chosen, { width: WIDTH, height: HEIGHT, wrapsX: true });
  const landsOf = (isLand) => patchesOf(shapeOf((x, y) => (isLand(x, y) ? GREEN : SEA)).shape, [0, 1]);

  test('keeps a long strait open, and a short one over the seam', () => {
    const long = landsOf((x, y) => at(150, 75, 60)(x, y) && Math.abs(y - 75 - (x - 150) / (seed * 2)) > 1.5);
    expect(long.at(150, 55)).not.toBe(long.at(150, 95));
    const short = landsOf((x, y) => at(51, 75, 50)(x, y) || at(248, 75, 50)(x, y));
    expect(short.at(51, 75)).not.toBe(short.at(248, 75));
  });

  test('leaves a strait its width where cells are coarser than pixels', () => {
    const isLand = (x, y) => at(150, 75, 60)(x, y) && !(x >= 149 && x < 152);
    const planet = { coast_jitter_px: jitter, coast_jitter_wavelength_px: 5 * jitter, circumference_km: 3, cell_m: 20 };
    const picture = paint(WIDTH, HEIGHT, (x, y) => (isLand(x, y) ? GREEN : SEA));
    const { shape } = planOf(picture, { classes: CLASSES, planet, seed });
    for (let y = 0; y < HEIGHT; y++)
      expect([...shape.classes.subarray(y * WIDTH + 149, y * WIDTH + 152)]).toEqual([0, 0, 0]);
  });

  test('keeps an inland sea its way out, and an isthmus whole', () => {
    const isRing = (x, y) => at(150, 75, 65)(x, y) && !at(150, 75, 30)(x, y) && !(x > 150 && Math.abs(y - 75) < 2);
    const waters = patchesOf(shapeOf((x, y) => (isRing(x, y) ? GREEN : SEA)).shape, [1, 0]);
    expect(waters.at(150, 75)).toBe(waters.at(0, 0));
    const lands = landsOf(
      (x, y) => at(90, 75, 45)(x, y) || at(210, 75, 45)(x, y) || (Math.abs(x - 150) < 30 && Math.abs(y - 75) < seed),
    );
    expect(lands.at(90, 75)).toBe(lands.at(210, 75));
  });

  test('keeps each pond and islet near its size', () => {
    const spots = [
      [60, 50, 1.5],
      [95, 60, 4],
      [70, 95, 9],
      [200, 40, 3],
      [240, 90, 12],
    ];
    const isSpot = (x, y) => spots.some((spot) => at(...spot)(x, y));
    const { shape, painted } = shapeOf((x, y) => (at(80, 75, 65)(x, y) !== isSpot(x, y) ? GREEN : SEA));
    for (const [x, y] of spots) {
      const [after, before] = [shape, painted].map((raster) => patchesOf(raster, x < 150 ? [1, 0] : [0, 1]));
      expect(after.areas[after.at(x, y)] / before.areas[before.at(x, y)]).toSatisfy(
        (ratio) => ratio > 0.75 && ratio < 1.33,
      );
    }
  });

  test('takes a beach and its surf along, at their widths', () => {
    const rings = [GREEN, SAND, WHITE];
    const { shape, painted } = shapeOf((x, y) => rings.find((_, ring) => at(150, 75, 40 + 3 * ring)(x, y)) ?? SEA);
    const [after, before] = [shape, painted].map((raster) => findShore(raster, shape.land));
    const shareOf = (pixels, index) => pixels.filter((pixel) => shape.classes[pixel] === index).length / pixels.length;
    expect(Math.min(shareOf(after.pixels, 2), shareOf(after.seaward, 3))).toBeGreaterThan(0.97);
    const widthOf = ({ classes }, { pixels }) => classes.filter((index) => index === 2).length / pixels.length;
    expect(widthOf(shape, after) / widthOf(painted, before)).toSatisfy((ratio) => ratio > 0.7 && ratio < 1.3);
  });
});
