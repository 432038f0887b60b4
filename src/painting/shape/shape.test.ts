import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { differences, disc, GREEN, paint, planOf, SEA } from '../../../test/support/worlds.ts';
import { mix, uniform } from '../../core/math/hash.ts';
import { emptyPlanet } from '../bake/planet.ts';
import { projectTiles } from '../bake/regions.ts';
import { coarsened } from './grid.ts';
import { projectRows } from './projection.ts';

const [WIDTH, HEIGHT] = [400, 200];
const landAt = (...discs) =>
  paint(WIDTH, HEIGHT, (x, y) => (discs.some((each) => disc(WIDTH, ...each)(x, y)) ? GREEN : SEA));

describe('coast jitter', () => {
  const painting = landAt([0, 100, 70], [200, 100, 5], [100, 100, 1.2]);
  const PIN = [255, 0, 255];
  const WILD = [255, 128, 0];
  const marks = [
    { name: 'pin', rgb: PIN, coast_jitter: 0 },
    { name: 'wild', rgb: WILD, coast_jitter: 2.5 },
    { name: 'forest', rgb: [0, 128, 0] },
  ];
  const shaped = (amplitude, markAt, seed = 1) => {
    const overlay = markAt && paint(WIDTH, HEIGHT, (x, y) => markAt(x, y) || [0, 0, 0, 0]);
    const planet = { coast_jitter_px: amplitude, coast_jitter_wavelength_px: 40, min_landmass_km2: 0 };
    return planOf(painting, { planet, marks, overlay, seed }).shape.classes;
  };
  const asPainted = shaped(0);
  const fromShore = (at) => Math.hypot(Math.min(at % WIDTH, WIDTH - (at % WIDTH)), Math.floor(at / WIDTH) - 100) - 70;
  /** How far from the large island's painted shore each changed pixel near it lies. */
  const moves = (classes, isChosen = () => true) =>
    [...classes.keys()]
      .filter((at) => classes[at] !== asPainted[at] && fromShore(at) < 26 && isChosen(at))
      .map(fromShore);

  test('moves a shore both ways, by most of its amplitude and never more', () => {
    const moved = moves(shaped(10));
    for (const furthest of [Math.max(...moved), -Math.min(...moved)])
      expect(furthest).toSatisfy((px) => px > 5 && px <= 10);
    expect(differences(shaped(10), shaped(10, null, 2))).toBeGreaterThan(500);
  });

  test('frays an islet without sinking it', () => {
    for (let seed = 0; seed < 6; seed++) {
      const classes = shaped(40, null, seed);
      expect([classes[100 * WIDTH + 200], classes[100 * WIDTH + 100]]).toEqual([1, 1]);
    }
  });

  test('leaves no step at the seam', () => {
    const classes = shaped(10);
    const torn = Array.from({ length: HEIGHT }, (_, y) => classes[y * WIDTH] !== classes[y * WIDTH + WIDTH - 1]);
    expect(torn.filter(Boolean).length).toBeLessThan(8);
  });

  test('under an overlay that pins every pixel is no jitter at all, and other marks change nothing', () => {
    expect(
      differences(
        shaped(10, () => PIN),
        asPainted,
      ),
    ).toBe(0);
    expect(
      differences(
        shaped(10, () => [0, 128, 0]),
        shaped(10),
      ),
    ).toBe(0);
  });

  test.each([
    ['land', -3, 0],
    ['sea', 0, 3],
  ])('is stopped by a pin on the %s side alone, and only there', (_, from, to) => {
    const classes = shaped(
      10,
      (x, y) => y < 100 && fromShore(y * WIDTH + x) >= from && fromShore(y * WIDTH + x) < to && PIN,
    );
    expect(moves(classes, (at) => at < 95 * WIDTH)).toEqual([]);
    expect(moves(classes, (at) => at > 120 * WIDTH).length).toBeGreaterThan(200);
  });

  test('bites deeper under a wild mark', () => {
    expect(Math.min(...moves(shaped(10, () => WILD)))).toBeLessThan(-12);
  });

  test('refuses an overlay of another size', () => {
    expect(() => planOf(painting, { marks, overlay: paint(8, 8, () => PIN) })).toThrow(
      /must be the size of its painting/,
    );
  });
});

describe('regions', () => {
  // A pixel is 5 m.
  const regionsOf = (painting, planet) =>
    planOf(painting, { planet: { coast_jitter_px: 0, margin_km: 0.05, ...planet } }).shape;

  test('join landmasses closer than twice the margin, across the seam too, largest first', () => {
    const painting = landAt([150, 100, 15], [195, 100, 15], [0, 100, 40], [300, 100, 3]);
    const { regions, sunk } = regionsOf(painting);
    expect([regions.map(({ landmasses }) => landmasses), sunk]).toEqual([[1, 2], 1]);
    expect(regions[0]).toMatchObject({ west: 351, east: 450 });
    expect(regionsOf(painting, { margin_km: 0.03 }).regions).toHaveLength(3);
    expect(() => regionsOf(painting, { min_landmass_km2: 1 })).toThrow(/min_landmass_km2: every landmass is smaller/);
  });

  test('own every cell of land, for any painting and grid', () => {
    const cells = fc.constantFrom(3, 7, 31, 55);
    const property = fc.property(
      fc.integer(),
      cells,
      fc.constantFrom(1, 2, 4),
      fc.constantFrom(0.02, 0.1, 0.6),
      (seed, cell_m, coarsening, share) => {
        const painting = paint(50, 23, (x, y) =>
          x + y === 0 || uniform(mix(mix(seed, x >> 1), y >> 1)) < share ? GREEN : SEA,
        );
        const plan = planOf(painting, { planet: { circumference_km: 1, cell_m, margin_km: 0, min_landmass_km2: 0 } });
        const planet = emptyPlanet(coarsened(plan.grid, coarsening));
        const owners = projectTiles({ shape: plan.shape, planet }, 0).flatMap(({ regions }) => [...regions]);
        expect(owners.filter((id) => !plan.shape.regions[id])).toEqual([]);
        expect(owners.length > 0).toBe(planet.classes.includes(1));
      },
    );
    fc.assert(property);
  });
});

test('projection onto finer cells keeps the area of an island, and loses the corners of its pixels', () => {
  const painting = paint(40, 20, (x, y) => (disc(40, 20, 10, 7.5)(x, y) ? GREEN : SEA));
  const { shape, grid } = planOf(painting, { planet: { circumference_km: 4.8, coast_jitter_px: 0 } });
  const out = new Uint8Array(grid.width * grid.height);
  projectRows({ shape, grid: coarsened(grid, 1), fromRow: 0, toRow: grid.height, out });
  const shores = [...out.keys()].filter((cell) => out[cell] !== (out[cell - 1] ?? 0));
  expect(out.reduce((sum, index) => sum + index) / (15 ** 2 * shape.classPixels[1])).toBeCloseTo(1, 1);
  expect(shores.filter((cell) => cell % 15 === 0).length / shores.length).toBeLessThan(0.2);
});

test('a grid past the limit is refused at once', () => {
  expect(() => planOf(landAt([0, 100, 70]), { planet: { circumference_km: 40_000 } })).toThrow(
    /planet\.cell_m: .*too large for memory/,
  );
});
