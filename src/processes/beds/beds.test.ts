import { expect, test } from 'vitest';
import { gridOf, landOf, siteOf } from '../../../test/support/islands.ts';
import { bedTable, KEPT_ON_PLATEAU, layeredRock } from './index.ts';

const BEDS = { thicknessM: 1000, contrast: 5, topM: 300, isPlateau: true };

test('a hard bed stands its contrast steeper than the soft one under it, and the pile keeps its height', () => {
  const table = bedTable(BEDS, 1);
  expect([table[0], table[4096]]).toEqual([0, 300]);
  expect((table[4090] - table[4080]) / (table[20] - table[10])).toBeCloseTo(5, 1);
  const many = bedTable({ ...BEDS, thicknessM: 40 }, 1).subarray(0, 4097);
  expect(many.every((heightM, step) => step === 0 || heightM > many[step - 1])).toBe(true);
});

test('a plateau keeps a trace of its relief, and other rock all of it', async () => {
  const land = landOf(gridOf(4, 200), (_, y) => 5 * (y % 100) + 400);
  await layeredRock.run(
    land,
    { beds: [{ ...BEDS, shares: { width: 1, height: 4, values: Uint8Array.of(255, 255, 0, 0) } }], seed: 1 },
    siteOf(land),
  );
  expect((land.heightsM[4 * 60] - land.heightsM[4 * 10]) / 250).toBeCloseTo(KEPT_ON_PLATEAU, 1);
  expect(land.heightsM[4 * 180]).toBe(800);
});
