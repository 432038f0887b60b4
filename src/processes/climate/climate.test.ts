import { describe, expect, test } from 'vitest';
import { settingsOf } from '../../../test/support/worlds.ts';
import { climateOf } from './climate.ts';
import { KOPPEN_CLASSES, koppenClass } from './koppen.ts';
import { carryMoisture, DRYING_KM, VAPOUR_HEIGHT_M } from './moisture.ts';

const year = (january, july) =>
  Array.from(
    { length: 12 },
    (_, month) => (january + july) / 2 + ((january - july) / 2) * Math.cos((month * Math.PI) / 6),
  );

// Temperatures and rains of January and July, each row worked through the published table.
test.each([
  ['Af', 26, 27, 60, 200],
  ['Am', 26, 27, 30, 300],
  ['Aw', 26, 27, 20, 200],
  ['BWh', 14, 28, 10, 10],
  ['BWk', 0, 24, 10, 10],
  ['BSh', 14, 28, 0, 110],
  ['BSk', 0, 24, 30, 30],
  ['Csa', 14, 28, 110, 0],
  ['Csb', 8, 19, 140, 10],
  ['Cwa', 12, 28, 10, 300],
  ['Cfa', 5, 27, 140, 45],
  ['Cfb', 5, 18, 60, 60],
  ['Cfc', 1, 11, 80, 80],
  ['Dsb', -4, 18, 100, 10],
  ['Dwa', -8, 25, 5, 200],
  ['Dfc', -25, 15, 25, 60],
  ['Dfd', -40, 16, 15, 40],
  ['ET', -20, 6, 20, 30],
  ['EF', -40, -5, 10, 10],
])('%s is found in either hemisphere', (code, januaryC, julyC, januaryMm, julyMm) => {
  const north = koppenClass(year(januaryC, julyC), year(januaryMm, julyMm));
  const south = koppenClass(year(julyC, januaryC), year(julyMm, januaryMm));
  expect([north, south].map((index) => KOPPEN_CLASSES[index].code)).toEqual([code, code]);
});

test.each([
  [120, 1],
  [480, -1],
])('on %i columns, air dries by the exact law across the seam and over a range', (width, east) => {
  const cells = (valueAt) =>
    Float32Array.from({ length: 3 * width }, (_, cell) => valueAt(((cell % width) + 0.5) / width));
  const landShares = cells((round) => Number(round < 0.05 || round > 0.95));
  const heightsM = cells((round) => (round < 0.025 || round > 0.975 ? 2000 : 0));
  const { moisture } = carryMoisture(
    { width, height: 3, landShares, heightsM },
    { east: cells(() => east), north: cells(() => 0) },
  );
  const leeShore = east > 0 ? 0.05 * width - 1 : 0.95 * width;
  expect(moisture[width + leeShore]).toBeCloseTo(Math.exp(-4007.5 / DRYING_KM - 2000 / VAPOUR_HEIGHT_M), 4);
});

describe('a continent from pole to pole', () => {
  const pixelAt = (latitude, east) => (90 - latitude) * 360 + east;
  function climate(settings, heightAt = (_east) => 0, west = 0) {
    const eastOf = (pixel) => (pixel + 360 - west) % 360;
    const water = Uint8Array.from({ length: 360 * 180 }, (_, pixel) => (eastOf(pixel) < 80 ? 0 : 255));
    const heightsM = Float32Array.from(water, (wet, pixel) => (wet ? -100 : heightAt(eastOf(pixel))));
    const { manifest } = settingsOf({ pipeline: { climate: settings } });
    return climateOf({ width: 360, height: 180, water, heightsM }, manifest);
  }
  const plain = climate({});

  test("has the textbook's climates down each coast, in both hemispheres", () => {
    for (const side of [1, -1]) {
      const down = (east, latitudes) =>
        latitudes.map((at) => KOPPEN_CLASSES[plain.koppen[pixelAt(side * at, east)]].code).join(' ');
      expect(down(1, [0, 24, 37, 50, 87])).toMatch(/^A. BWh Cs. Cfb EF$/);
      expect(down(78, [0, 32, 58])).toMatch(/^Af Cfa Df.$/);
    }
  });

  test('is 6.5 °C colder a scaled kilometre up, and dry behind a range', () => {
    const ranged = climate({ height_scale: 10 }, (east) => (east >= 12 && east < 21 ? 300 : 0));
    expect(plain.meanC[pixelAt(0, 16)] - ranged.meanC[pixelAt(0, 16)]).toBeCloseTo(19.5, 1);
    const change = (east) => ranged.rainMm[pixelAt(50, east)] / plain.rainMm[pixelAt(50, east)];
    expect(change(12)).toBeGreaterThan(1.15);
    expect(change(26)).toBeLessThan(0.8);
  });

  test('follows warming_c and rain_scale', () => {
    const [other, at] = [climate({ warming_c: -7, rain_scale: 0.5 }), pixelAt(45, 30)];
    expect(other.meanC[at] - plain.meanC[at]).toBeCloseTo(-7, 3);
    expect(other.rainMm[at] / plain.rainMm[at]).toBeCloseTo(0.5, 5);
  });

  test('has no step at the seam', () => {
    const { meanC, rainMm } = climate({}, () => 0, 320);
    for (let latitude = -80; latitude <= 80; latitude += 10) {
      const [before, after] = [pixelAt(latitude, 359), pixelAt(latitude, 0)];
      expect(Math.abs(meanC[before] - meanC[after])).toBeLessThan(1.5);
      expect(Math.abs(rainMm[before] - rainMm[after])).toBeLessThan(20 + 0.15 * rainMm[after]);
    }
  });
});
