import { describe, expect, test } from 'vitest';
import {
  DARK,
  differences,
  GREEN,
  HIGHLAND,
  LOWLAND,
  OCEAN,
  paint,
  SEA,
  settingsOf,
} from '../../../test/support/worlds.ts';
import { pictureHash } from '../../commands/painted/picture-hash.ts';
import { Planner } from '../plan/planner.ts';
import { faultRows } from '../plan/report.ts';
import { anglesOf } from './angles.ts';
import { fabricSettings, sampleFabric } from './fabric.ts';
import { faultThrows } from './fault-uplift.ts';
import { ratesOf } from './rates.ts';

/** 100 km round, with a pixel of 250 m, and land but for a strait. */
const CONTINENT = paint(400, 200, (x) => (x >= 100 && x < 108 ? SEA : GREEN));
const FAULTS = { per_1000km2: 25, throw_m: [120, 400], length_km: [6, 18] };

const planner = new Planner(pictureHash);

function ratesFor(keys, planet = {}, painting = CONTINENT) {
  const classes = [OCEAN, { ...LOWLAND, ...keys }, HIGHLAND];
  const settings = settingsOf({ classes, planet: { circumference_km: 100, coast_jitter_px: 0, ...planet } });
  const plan = planner.plan(settings, { painting, overlay: null });
  const fabric = planner.mapFabric(plan, 400);
  return { plan, fabric, ...ratesOf(fabric, plan.legend, plan.manifest, plan.faults) };
}

const shareOf = (values, isCounted) =>
  values.filter((value) => value > 0 && isCounted(value)).length / values.filter((value) => value > 0).length;

test.each([
  [0.012, 1, 1.4, 0.4, 'plain'],
  [0.04, 1, 4.6, 1.4, 'plain'],
  [0.08, 1, 9.1, 2.7, 'rolling'],
  [0.2, 2, 11.3, 3.4, 'rolling'],
  [0.25, 1, 26.6, 7.9, 'hill country'],
  [5, 1, 84.3, 25.7, 'mountains'],
])('%f mm/yr in rock of %f stands at %f° at a divide', (uplift, kMult, divide, typical, words) => {
  const { divide_deg, typical_deg, reads_as } = anglesOf(uplift, kMult, settingsOf({}).manifest);
  expect([divide_deg, typical_deg].map((angle) => Number(angle.toFixed(1)))).toEqual([divide, typical]);
  expect(reads_as).toBe(words);
});

test('a class with no massif has one rate; with one, its fraction is above the midpoint', () => {
  expect(shareOf(ratesFor({}).upliftMmYr, (rate) => Math.abs(rate - 0.08) < 1e-7)).toBe(1);
  const { upliftMmYr } = ratesFor({ massif: { floor_mm_yr: 0.012, fraction: 0.16 } });
  expect(shareOf(upliftMmYr, (rate) => rate > 0.046)).toBeCloseTo(0.16, 1.7);
  expect(shareOf(upliftMmYr, (rate) => rate > 0.07999)).toBeCloseTo(0.08, 1.7);
  expect(shareOf(upliftMmYr, (rate) => rate < 0.016)).toBeCloseTo(0.78, 1.3);
});

test("rock types share the planet equally, and multiply a class's own erodibility as far as it lets them", () => {
  const { kMult } = ratesFor({ k_mult: 2 });
  expect(shareOf(kMult, (k) => k < 1.6)).toBeCloseTo(1 / 3, 1.7);
  expect(shareOf(kMult, (k) => k > 2.8)).toBeCloseTo(1 / 3, 1.7);
  expect(shareOf(ratesFor({ k_mult: 2, lithology_mix: 0 }).kMult, (k) => k === 2)).toBe(1);
  const { plan, fabric } = ratesFor({});
  const { manifest } = settingsOf({ planet: { lithology_wavelength_km: 0 } });
  expect(shareOf(ratesOf(fabric, plan.legend, manifest, []).kMult, (k) => k === 1)).toBe(1);
});

test('a coastal plain ramps uplift down to the sea, and never up', () => {
  const inland = (keys) => {
    const { upliftMmYr } = ratesFor(keys);
    return [0, 1, 2, 3, 4].map((km) => upliftMmYr[100 * 400 + 107 + Math.max(1, 4 * km)]);
  };
  const rates = inland({ uplift_mm_yr: 0.25, coastal_plain_km: 4, coastal_floor_mm_yr: 0.03 });
  for (const [km, rate] of [0.03, 0.06, 0.14, 0.21, 0.25].entries()) expect(rates[km]).toBeCloseTo(rate, 1.7);
  for (const rate of inland({ uplift_mm_yr: 0.01, coastal_plain_km: 4 })) expect(rate).toBeCloseTo(0.01, 6);
});

test('a ruled border between classes wanders and blends, unless told not to', () => {
  const painting = paint(400, 200, (x) => (x < 8 ? SEA : x < 200 ? GREEN : DARK));
  const crossings = (planet) => {
    const { upliftMmYr } = ratesFor({}, planet, painting);
    return Array.from({ length: 160 }, (_, y) =>
      upliftMmYr.subarray((y + 20) * 400).findIndex((rate, x) => x > 50 && rate > 0.165),
    );
  };
  expect(new Set(crossings({})).size).toBeGreaterThan(6);
  expect(new Set(crossings({ border_jitter_px: 0 }))).toEqual(new Set([200]));
});

test('a window across the seam holds what the whole planet holds there', () => {
  const { plan, fabric, upliftMmYr, kMult } = ratesFor({
    massif: { floor_mm_yr: 0.01, fraction: 0.4 },
    faults: FAULTS,
  });
  const window = { column: 370, row: 50, width: 60, height: 40 };
  const part = ratesOf(
    sampleFabric(plan.shape, fabricSettings(plan.manifest), fabric.lattice, window),
    plan.legend,
    plan.manifest,
    plan.faults,
  );
  const whole = (values) =>
    part.kMult.map((_, node) => values[(50 + Math.floor(node / 60)) * 400 + ((370 + (node % 60)) % 400)]);
  expect(differences(part.kMult, whole(kMult))).toBe(0);
  expect(Math.max(...whole(upliftMmYr).map((rate, node) => Math.abs(rate - part.upliftMmYr[node])))).toBeLessThan(1e-6);
  const stepAt = (x) =>
    Array.from({ length: 200 }, (_, y) =>
      Math.abs(upliftMmYr[y * 400 + x] - upliftMmYr[y * 400 + ((x + 1) % 400)]),
    ).reduce((a, b) => a + b);
  expect(stepAt(399)).toBeLessThan(1.5 * Math.max(stepAt(398), stepAt(0)));
});

describe('faults', () => {
  const lattice = { width: 400, height: 200, cellM: 100 };
  const flat = {
    lattice,
    window: { column: 0, row: 0, ...lattice },
    home: new Uint8Array(80_000),
    fray: new Float32Array(80_000),
  };
  const eastward = (y) => ({ segments: [{ x: 50, y, alongX: 1, alongY: 0, halfLengthM: 5000, bowM: 0, throwM: 300 }] });
  const column = (throws, x) => Array.from({ length: 200 }, (_, y) => throws[y * 400 + x]);

  test('step by their throw, steep in front and gentle behind, as a bell along strike and across the seam', () => {
    const throws = faultThrows([eastward(8050)], flat);
    const across = column(throws, 0);
    const [foot, crest] = [across.indexOf(Math.min(...across)), across.indexOf(Math.max(...across))];
    expect(across[crest] - across[foot]).toBeCloseTo(300, 3);
    expect([crest - foot, across.findLastIndex((raised) => raised > 0)]).toEqual([11, 139]);
    for (const x of [25, 375]) expect(column(throws, x)[crest] / across[crest]).toBeCloseTo(0.5625, 5);
    expect(column(throws, 50)[crest]).toBe(0);
  });

  test('saturate at 1.6 times the strongest', () => {
    const highest = (faults) => Math.max(...column(faultThrows(faults, flat), 0));
    const ratio = highest([0, 1, 2, 3, 4].map((step) => eastward(8050 + 100 * step))) / highest([eastward(8050)]);
    expect(ratio).toSatisfy((value) => value > 1.5 && value <= 1.6);
  });

  test('follow their density, class, ranges and grain, and long ones step', () => {
    const painting = paint(400, 200, (x) => (x < 8 ? SEA : x < 208 ? GREEN : DARK));
    const { plan, upliftMmYr, kMult, held } = ratesFor({ faults: FAULTS }, { fault_grain_km: 5000 }, painting);
    expect(plan.faults.length).toSatisfy((count) => Math.abs(count - 62.5) < 4);
    for (const { lengthM, throwM, segments } of plan.faults) {
      expect([lengthM >= 6000 && lengthM <= 18_000, throwM >= 120 && throwM <= 400]).toEqual([true, true]);
      expect(segments.length).toBeOneOf(lengthM > 12_000 ? [2, 3] : [1]);
      expect((segments[0].x + segments.at(-1).x) / 2).toSatisfy((x) => x >= 2000 && x < 52_000);
      const [{ alongX, alongY }] = plan.faults[0].segments;
      expect(Math.abs(segments[0].alongX * alongX + segments[0].alongY * alongY)).toBeGreaterThan(0.85);
    }
    const atRepose = Math.tan((35 * Math.PI) / 180) / 2;
    expect(upliftMmYr.every((rate, node) => rate <= Math.max(0.25, atRepose * kMult[node]) + 1e-6)).toBe(true);
    expect(held).toContain(1);
  });

  test('are recorded with the side that they raise', () => {
    const [row] = faultRows({
      legend: { classes: [{ name: 'range' }] },
      faults: [{ classIndex: 0, ...eastward(8050) }],
    });
    expect(row.segments[0].raised_side_azimuth_deg).toBe(180);
  });
});

test("a planner redoes the painting's stages only for a change that reaches them", () => {
  const sheets = { painting: CONTINENT, overlay: null };
  const replan = (options, given = sheets) => planner.plan(settingsOf(options), given);
  const fabric = planner.mapFabric(replan({}), 100);
  const tuned = replan({ classes: [OCEAN, { ...LOWLAND, uplift_mm_yr: 0.2, faults: FAULTS }] });
  expect(tuned.reusedShape).toBe(true);
  expect(planner.mapFabric(tuned, 100)).toBe(fabric);
  expect(planner.mapFabric(replan({ planet: { massif_wavelength_km: 1 } }), 100)).not.toBe(fabric);
  expect(replan({ planet: { margin_km: 0.1 } }).reusedShape).toBe(false);
  expect(replan({ planet: { margin_km: 0.1 }, seed: 2 }).reusedShape).toBe(false);
  expect(replan({ planet: { margin_km: 0.1 }, seed: 2 }, { ...sheets, painting: { ...CONTINENT } }).reusedShape).toBe(
    false,
  );
});
