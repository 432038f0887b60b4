import { expect, test } from 'vitest';
import { LOWLAND, OCEAN, SEA, WHITE } from '../../../test/support/worlds.ts';
import { parseLegend } from './legend.ts';
import { parseManifest, resolveManifest } from './manifest.ts';
import { parseOverlayLegend } from './overlay-legend.ts';
import { paletteText, parsePalette } from './palette.ts';

const STROKE = { name: 'stroke', rgb: WHITE, stroke: true };
const withLand = (keys) => [OCEAN, { ...LOWLAND, ...keys }];

test.each([
  [withLand({ uplift_mm_year: 1 }), /classes\[1\]\.uplift_mm_year: unknown key.*did you mean "uplift_mm_yr"/],
  [withLand({ rgb: SEA }), /classes\[1\]\.rgb: "lowland" has the same colour as "ocean"/],
  [withLand({ name: 'ocean' }), /classes\[1\]\.name: "ocean" is used twice/],
  [withLand({ rgb: undefined }), /classes\[1\]\.rgb: missing/],
  [withLand({ uplift_mm_yr: undefined }), /uplift_mm_yr: missing/],
  [withLand({ depth_m: 5 }), /depth_m: belongs to a sea class/],
  [withLand({ edge_class: 'ocean' }), /edge_class: belongs to a stroke class/],
  [withLand({ coastal_floor_mm_yr: 0.01 }), /no effect without "coastal_plain_km"/],
  [withLand({ massif: { floor_mm_yr: 0.2, fraction: 0.1 } }), /massif\.floor_mm_yr: must be at most/],
  [withLand({ faults: { per_1000km2: 1, throw_m: [9, 2], length_km: [1, 2] } }), /faults\.throw_m: .*\[2, 9\]/],
  [withLand({ crater: { rim_m: 9, floor_m: 1, rim_at: 0.7 } }), /crater\.wall_at: must be above rim_at/],
  [withLand({ derived: true }), /classes\[1\]\.derived: no stroke has "lowland"/],
  [[{ ...OCEAN, k_mult: 2 }, LOWLAND], /classes\[0\]\.k_mult: belongs to a land class/],
  [[OCEAN, LOWLAND, { ...STROKE, edge_class: 'lowlnd' }], /edge_class: unknown class "lowlnd"; did you mean "lowland"/],
  [[LOWLAND], /there is no sea/],
  [[OCEAN, STROKE], /there is no land/],
])('a faulty legend is refused by field: %#', (classes, message) => {
  expect(() => parseLegend({ classes })).toThrow(message);
});

test("a derived class may share a painted class's colour, since it is never matched", () => {
  const ice = { name: 'ice', rgb: WHITE, derived: true, uplift_mm_yr: 0.05 };
  expect(parseLegend({ classes: [OCEAN, ice, { ...STROKE, edge_class: 'ice' }] }).classes[1].k_mult).toBe(1);
});

const PLANET = { legend: 'legend.json', circumference_km: 10 };

test.each([
  [{ planet: { ...PLANET, elevation_range_m: [5, -5] } }, /planet\.elevation_range_m: the lower value comes first/],
  [{ planet: { ...PLANET, overlay: 'marks.png' } }, /planet\.overlay: needs "overlay_legend"/],
  [{ planet: PLANET, pipeline: { lithology: { types: 2 } } }, /k_multipliers: holds 3 numbers, but "types" is 2/],
])('a faulty manifest is refused by field: %#', (manifest, message) => {
  expect(() => parseManifest(manifest)).toThrow(message);
});

test("jitter follows the painting's width, and creep does not follow the cell", () => {
  const { planet, pipeline } = resolveManifest(parseManifest({ planet: { ...PLANET, cell_m: 32 } }), 7738 / 2);
  expect([planet.coast_jitter_px, planet.coast_jitter_wavelength_px]).toEqual([24, 192]);
  expect(pipeline.fluvial.diffusivity_m2_yr).toBe(0.02);
});

test("a mark's class filter must name classes of the legend", () => {
  const marks = [{ name: 'forest', rgb: [0, 128, 0], generate: { kind: 'forest', not_classes: ['ocean', 'ice'] } }];
  expect(() => parseOverlayLegend({ marks }, parseLegend({ classes: [OCEAN, LOWLAND] }))).toThrow(
    /marks\[0\]\.generate\.not_classes\[1\]: unknown class "ice"/,
  );
});

test('the palette that is written out is the default one, and its stops must rise', () => {
  expect(parsePalette(JSON.parse(paletteText()))).toEqual(parsePalette({}));
  const land_stops = [1, 0].map((t) => ({ t, rgb: SEA }));
  expect(() => parsePalette({ land_stops })).toThrow(/land_stops\[1\]\.t/);
});
