import { describe, expect, test } from 'vitest';
import {
  differences,
  disc,
  GREEN,
  LOWLAND,
  OCEAN,
  paint,
  planOf,
  SAND,
  SEA,
  settingsOf,
} from '../../../../test/support/worlds.ts';
import { Patches } from '../../picture/patches.ts';
import { overlayRecord } from '../record.ts';
import { draftLines } from '../words.ts';
import { draftMarks } from './draft.ts';
import { emptyRelief, slopeCode } from './relief.ts';

// A pixel is 10 m. The larger island lies across the seam, with a desert in it.
const [WIDTH, HEIGHT] = [200, 100];
const at = (x, y, radius) => disc(WIDTH, x, y, radius);
const painting = paint(WIDTH, HEIGHT, (x, y) =>
  at(20, 70, 12)(x, y) ? SAND : at(0, 50, 46)(x, y) || at(100, 50, 28)(x, y) ? GREEN : SEA,
);
const classes = [OCEAN, LOWLAND, { name: 'desert', rgb: SAND, uplift_mm_yr: 0.05 }];
const [WOOD, CITY, VILLAGE, ROAD] = [1, 2, 3, 4];
const legendWith = ({ wood, city, village, road } = {}) => [
  {
    name: 'wood',
    rgb: [0, 128, 0],
    min_area_px: 2,
    generate: { kind: 'forest', cover: 0.5, wavelength_km: 0.3, not_classes: ['desert'], ...wood },
  },
  {
    name: 'city',
    rgb: [220, 0, 0],
    generate: { kind: 'settlement', count: 1, min_spacing_km: 0.3, radius_m: 50, ...city },
  },
  {
    name: 'village',
    rgb: [250, 200, 0],
    min_area_px: 4,
    generate: { kind: 'settlement', count: 7, min_spacing_km: 0.2, ...village },
  },
  { name: 'road', rgb: [90, 60, 30], kind: 'path', generate: { kind: 'road', max_slope_deg: 20, ...road } },
];
const MARKS = legendWith();
const sheetOf = (values, marks = MARKS) =>
  paint(WIDTH, HEIGHT, (x, y) => marks[values[y * WIDTH + x] - 1]?.rgb ?? [9, 9, 200, values[y * WIDTH + x]]);
const planWith = (marks, values) => planOf(painting, { classes, marks, overlay: values && sheetOf(values, marks) });
const plan = planWith(MARKS);
const pixels = [...plan.shape.classes.keys()];
const [xOf, yOf] = [(pixel) => pixel % WIDTH, (pixel) => Math.floor(pixel / WIDTH)];
const sheetWhere = (valueAt) => Uint8Array.from(pixels, (pixel) => valueAt(xOf(pixel), yOf(pixel)));

/** Level ground that rises southward, but for a cliff down the seam with one pass in it. */
const isCliff = (x, y) => (x < 3 || x > 196) && Math.abs(y - 80) > 2;
const relief = emptyRelief(plan.shape);
for (const pixel of pixels.filter((each) => plan.shape.land[plan.shape.classes[each]])) {
  relief.slopes[pixel] = slopeCode(isCliff(xOf(pixel), yOf(pixel)) ? 40 : 1);
  relief.heightsM[pixel] = 1 + yOf(pixel) / 10;
}
const draftOf = (changes, seed = 1) => {
  const { overlayLegend } = settingsOf({ classes, marks: legendWith(changes) });
  return draftMarks({ plan: { ...plan, overlayLegend }, relief, seed });
};
const where = (draft, mark) => pixels.filter((pixel) => draft[pixel] === mark);
const networksOf = (sheet) =>
  new Patches(sheet, [0, 0, 1, 1, 1], { width: WIDTH, height: HEIGHT, wrapsX: true }).areas.length;

describe('a draft', () => {
  const { draft, marks } = draftOf();
  const { features } = overlayRecord(planWith(MARKS, draft));

  test('keeps to land, to its classes and to its slopes', () => {
    expect(pixels.filter((pixel) => draft[pixel] && !relief.slopes[pixel])).toEqual([]);
    expect(where(draft, WOOD).filter((pixel) => plan.shape.classes[pixel] !== 1)).toEqual([]);
    expect(
      [WOOD, ROAD].flatMap((mark) => where(draft, mark)).filter((pixel) => isCliff(xOf(pixel), yOf(pixel))),
    ).toEqual([]);
  });

  test('spaces its settlements by the larger of their two rules, and sizes them as asked', () => {
    const [city, ...villages] = features.filter(({ index }) => index === CITY || index === VILLAGE);
    const apartM = ({ centre_m: [x, y] }, { centre_m: [toX, toY] }) =>
      Math.hypot(Math.min(Math.abs(x - toX), 2000 - Math.abs(x - toX)), y - toY);
    expect([city.mark, Math.round(city.radius_m), villages.length]).toEqual(['city', 50, 7]);
    expect(Math.min(...villages.map((village) => apartM(village, city)))).toBeGreaterThan(300);
    expect(Math.min(...villages.flatMap((a, i) => villages.slice(0, i).map((b) => apartM(a, b))))).toBeGreaterThan(200);
  });

  test('joins each island into one network, through the pass', () => {
    expect([networksOf(draft), marks.find(({ kind }) => kind === 'road').networks]).toEqual([2, 2]);
    expect(where(draft, ROAD).some((pixel) => xOf(pixel) === 0)).toBe(true);
  });

  test('is the same for a seed, and another for another', () => {
    expect(differences(draftOf().draft, draft)).toBe(0);
    expect(differences(draftOf({}, 2).draft, draft)).toBeGreaterThan(1000);
  });

  test('has nothing to add to itself, under any seed', () => {
    expect(draftMarks({ plan: planWith(MARKS, draft), relief, seed: 5 }).painted_px).toBe(0);
  });
});

test("a forest's cover, treeline and wavelength are what they say", () => {
  const none = { city: { count: 0 }, village: { count: 0 } };
  const wooded = (wood) => where(draftOf({ ...none, wood: { treeline_m: 7, ...wood } }).draft, WOOD);
  const [all, some, fine] = [wooded({ cover: 1 }), wooded({ cover: 0.3 }), wooded({ cover: 0.3, wavelength_km: 0.05 })];
  expect([Math.max(...all.map(yOf)), Math.round((100 * some.length) / all.length)]).toEqual([60, 30]);
  const edges = (wood) => wood.filter((pixel, i) => wood[i + 1] !== pixel + 1).length;
  expect(edges(fine)).toBeGreaterThan(1.5 * edges(some));
});

test('settlements go to a river, keep to their class, and say when the room ran out', () => {
  const rivers = sheetWhere((x, y) => (x === 170 && Math.abs(y - 50) < 20 ? 80 : 0));
  const { draft } = draftMarks({ plan, relief: { ...relief, rivers }, seed: 1 });
  expect(where(draft, CITY).some((pixel) => rivers[pixel])).toBe(true);
  const crowded = draftOf({ village: { count: 30, only_classes: ['desert'] } });
  expect(new Set(where(crowded.draft, VILLAGE).map((pixel) => plan.shape.classes[pixel]))).toEqual(new Set([2]));
  expect(draftLines(crowded).join()).toMatch(/village: placed [12] of 30; 2[89] fewer than asked/);
});

test('painted towns are counted and joined, round paint that is never touched', () => {
  // Faint paint, and a colour that is no mark, lie between the two towns.
  const values = sheetWhere((x, y) => {
    if (at(82, 50, 2)(x, y) || at(118, 50, 2)(x, y)) return VILLAGE;
    return Math.abs(x - 100) < 8 && Math.abs(y - 50) < 10 ? (y < 50 ? 40 : 255) : 0;
  });
  const marks = legendWith({ city: { count: 0 }, village: { count: 2 } });
  const { draft, kept_px } = draftMarks({ plan: planWith(marks, values), relief: null, seed: 1 });
  expect(pixels.filter((pixel) => values[pixel] && draft[pixel])).toEqual([]);
  expect([where(draft, VILLAGE), kept_px]).toEqual([[], values.filter(Boolean).length]);
  expect(networksOf(values.map((value, pixel) => (value === VILLAGE ? value : draft[pixel])))).toBe(1);
});

test('a generated pin holds the whole shore as painted', () => {
  const marks = [{ name: 'pin', rgb: [255, 0, 255], coast_jitter: 0, width_m: 20, generate: { kind: 'coast' } }];
  const options = { classes, marks, planet: { coast_jitter_px: 5 } };
  const rough = planOf(painting, options);
  const { draft } = draftMarks({ plan: rough, relief: null, seed: 1 });
  const pinned = planOf(painting, { ...options, overlay: sheetOf(draft, marks) });
  expect([rough.shape.movedPx > 100, pinned.shape.movedPx]).toEqual([true, 0]);
  expect(where(draft, 1).length / (2 * 2 * Math.PI * (46 + 28))).toBeCloseTo(0.95, 0.5);
});

test('a setting of another kind is refused', () => {
  expect(() => settingsOf({ classes, marks: legendWith({ road: { cover: 1 } }) })).toThrow(
    'marks[3].generate.cover: belongs to a forest, and this is a road',
  );
});
