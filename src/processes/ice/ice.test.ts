import { expect, test } from 'vitest';
import { gridOf, landOf, siteOf } from '../../../test/support/islands.ts';
import { drainage } from '../drainage/index.ts';
import { iceFluxesOf } from './glaciers.ts';
import { ice } from './index.ts';

/** A straight V that falls northward to `mouthM`. The top ten rows are sea if that is 0. */
async function glaciated(mouthM, iceLineM) {
  const land = landOf(gridOf(101, 400, 40), (x, y) =>
    y < 10 && mouthM === 0 ? 0 : mouthM + 1 + 1.2 * y + 24 * Math.abs(x - 50),
  );
  const site = siteOf(land);
  const { rivers } = await drainage.run(land, { seed: 1, riverCells: 40 }, site);
  const beforeM = land.heightsM.slice();
  const iceFluxes = iceFluxesOf(land, rivers, { width: 1, height: 1, values: Float32Array.of(iceLineM) });
  await ice.run(land, { rivers, iceFluxes, seed: 1 }, site);
  return { ...land, beforeM, ...(await drainage.run(land, { seed: 1, keepsLakes: true }, site)) };
}

test("a trough has Graf's section, and the basin at its snout holds a lake", async () => {
  const { heightsM, beforeM, lakes } = await glaciated(1000, 1650);
  const cutAt = (row) => beforeM[101 * row + 50] - heightsM[101 * row + 50];
  expect(cutAt(340)).toBeGreaterThan(60);
  expect(cutAt(3)).toBe(0);
  const riseAt = (cells) =>
    (heightsM[101 * 340 + 50 + cells] + heightsM[101 * 340 + 50 - cells]) / 2 - heightsM[101 * 340 + 50];
  expect(Math.log2(riseAt(8) / riseAt(4))).toSatisfy((power) => power > 1.6 && power < 2.6);
  expect(lakes.some(({ cells }) => cells.length > 20)).toBe(true);
});

test('ice that reaches the sea leaves a fjord, and land below the ice line is left alone', async () => {
  const { heightsM } = await glaciated(0, 100);
  expect(
    heightsM.filter((_, cell) => cell % 101 === 50 && cell > 1010 && cell < 10_100).every((heightM) => heightM < 0),
  ).toBe(true);
  const warm = await glaciated(0, 5000);
  expect(warm.heightsM).toEqual(warm.beforeM);
});
