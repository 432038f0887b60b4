import { describe, expect, test, vi } from 'vitest';
import { gpuTest, sharedDevice } from '../../../test/support/gpu.ts';
import { pitsOf, pondedOf } from '../../../test/support/islands.ts';
import { demOf, MOON, potato, projectOf } from '../../../test/support/sites.ts';
import { mix, uniform } from '../../core/math/hash.ts';
import { DeviceGround } from '../../terrain/device/ground.ts';
import { placesOf } from '../../terrain/ground.ts';
import { Samples } from '../../terrain/samples.ts';

const [CELL, SIDE] = [32, 48];
const WAVES = Array.from({ length: 60 }, (_, i) => {
  const [length, angle] = [70 * 1.05 ** i, 2 * Math.PI * uniform(mix(1, i))];
  return [(2 * Math.PI * Math.cos(angle)) / length, (2 * Math.PI * Math.sin(angle)) / length, 0.012 * length, i];
});
/** Hills with relief at every scale down to two cells. */
const hills = (x, y) =>
  WAVES.reduce((sum, [kx, ky, size, phase]) => sum + size * Math.sin(kx * x + ky * y + phase), 900);

const gridOf = (spacing, side, left = 0, top = 0) => ({
  width: side,
  height: side,
  transform: [left, spacing, 0, top, 0, -spacing],
});
const heightsOn = (ground, grid, spacing = grid.transform[1]) =>
  ground.heightsOn(grid, { column: 0, row: 0, ...grid }, spacing);
const rms = (values) => Math.sqrt(values.reduce((sum, value) => sum + value * value, 0) / values.length);
const less = (one, other) => one.map((value, i) => value - other[i]);
const worst = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);

async function refined(heightAt, layer = {}, extent = {}) {
  const dem = await demOf({ left: 0, top: 0, cell: CELL, width: SIDE, height: SIDE, ...extent }, heightAt);
  const layers = layer ? [{ type: 'refine', ...layer }] : [];
  return (await projectOf({ base: { type: 'raster', path: 'dem.tif' }, layers }, { 'dem.tif': dem })).ground;
}

function meansOf(heights, factor) {
  const side = Math.sqrt(heights.length);
  const means = new Float64Array((side / factor) ** 2);
  for (const [at, height] of heights.entries())
    means[Math.floor(at / side / factor) * (side / factor) + Math.floor((at % side) / factor)] += height / factor ** 2;
  return means;
}

/** Second differences along rows, which slopes do not have. */
function bendsOf(heights, keep = () => true) {
  const side = Math.sqrt(heights.length);
  const isInside = (at) => at % side > 0 && at % side < side - 1 && keep(at % side, Math.floor(at / side));
  return [...heights.keys()].filter(isInside).map((at) => heights[at - 1] - 2 * heights[at] + heights[at + 1]);
}

const FINE = gridOf(CELL / 4, 4 * SIDE);

describe.each(['water', 'impacts'])('%s', (process) => {
  test('averaged back, the ground is the source, and it has detail that a spline lacks', async () => {
    const [ground, plain] = await Promise.all([refined(hills, { process }), refined(hills, null)]);
    const [made, smooth, source] = [
      heightsOn(ground, FINE),
      heightsOn(plain, FINE),
      heightsOn(plain, gridOf(CELL, SIDE)),
    ];
    expect(rms(less(meansOf(made, 4), source))).toBeLessThan(0.3 * rms(less(made, smooth)));
    expect(rms(bendsOf(made))).toBeGreaterThan(1.3 * rms(bendsOf(smooth)));
    expect(heightsOn(ground, gridOf(CELL, SIDE))).toEqual(source);
  });

  test('any window and any point give the same bits, ten levels down', async () => {
    const [whole, parts, points] = await Promise.all([0, 1, 2].map(() => refined(hills, { process })));
    const grid = gridOf(0.023, 300, 700.1, -612.3);
    const heights = heightsOn(whole, grid);
    const tile = { column: 170, row: 41, width: 97, height: 33 };
    const cells = Array.from({ length: 97 * 33 }, (_, i) => (41 + Math.floor(i / 97)) * 300 + 170 + (i % 97));
    expect([...parts.heightsOn(grid, tile, 0.023)]).toEqual(cells.map((cell) => heights[cell]));
    const { xs, ys } = placesOf(grid, { column: 0, row: 0, ...grid });
    const few = [299, 0, 45_150, 89_999];
    const places = {
      x: Float64Array.from(few, (at) => xs[at % 300]),
      y: Float64Array.from(few, (at) => ys[Math.floor(at / 300)]),
    };
    expect([...points.heightsAt(places, 0.023)]).toEqual(few.map((at) => heights[at]));
  });

  test('rough places get rough detail, and a plane stays one', async () => {
    const half = (x, y) => (x < 600 ? hills(x, y) : 900 + 0.1 * x);
    const made = heightsOn(await refined(half, { process }), FINE);
    expect(rms(bendsOf(made, (i) => i > 130))).toBeLessThan(0.02 * rms(bendsOf(made, (i) => i < 60)));
  });

  test('voids stay, and leave the ground around them as it was', async () => {
    const holed = (x, y) => (Math.hypot(x - 700, y + 700) < 250 ? Number.NaN : hills(x, y));
    const grounds = [
      refined(holed, { process }),
      refined(holed, null),
      refined(hills, { process }),
      refined(hills, null),
    ];
    const [made, plain, whole, smooth] = (await Promise.all(grounds)).map((ground) => heightsOn(ground, FINE));
    expect(made.map(Number.isNaN)).toEqual(plain.map(Number.isNaN));
    expect(worst(less(made, whole).filter(Number.isFinite))).toBeLessThan(
      1.5 * worst(less(plain, smooth).filter(Number.isFinite)),
    );
  });

  test('a flat source stays flat, and tiny ones stay near their heights', async () => {
    expect(
      worst(heightsOn(await refined(() => 12, { process }), gridOf(0.5, 64)).map((height) => height - 12)),
    ).toBeLessThan(1e-6);
    for (const side of [1, 2, 3]) {
      const [ground, plain] = await Promise.all(
        [{ process }, null].map((layer) => refined(hills, layer, { width: side, height: side })),
      );
      const grid = gridOf(2, 16 * side);
      expect(worst(less(heightsOn(ground, grid), heightsOn(plain, grid)))).toBeLessThan(8);
    }
  });

  test('the terraces of an 8-bit source are gone', async () => {
    const gentle = (x, y) => 0.02 * x + 12 * Math.sin(y / 300);
    const [terraced, plain] = await Promise.all(
      [{ process }, null].map((layer) => refined((x, y) => 4 * Math.round(gentle(x, y) / 4), layer)),
    );
    const truth = heightsOn(await refined(gentle, null), FINE);
    const [made, stepped] = [heightsOn(terraced, FINE), heightsOn(plain, FINE)];
    expect(rms(less(made, truth))).toBeLessThan(0.35 * rms(less(stepped, truth)));
    expect(rms(bendsOf(made))).toBeLessThan(0.25 * rms(bendsOf(stepped)));
  });

  test.each([
    ['smoothly', hills],
    ['by nearest cell', (x, y) => hills(CELL * Math.floor(x / CELL), CELL * Math.ceil(y / CELL))],
    ['down its columns alone', (x, y) => hills(x, CELL * Math.ceil(y / CELL))],
  ])('a source that was enlarged %s gets the detail of the original', async (_, enlarged) => {
    const extent = { cell: CELL / 4, width: 4 * SIDE, height: 4 * SIDE };
    const grid = gridOf(2, 200, 500, -500);
    const grounds = await Promise.all([refined(enlarged, { process }, extent), refined(hills, { process })]);
    const [made, original] = grounds.map((ground) => rms(bendsOf(heightsOn(ground, grid))));
    expect(made / original).toBeGreaterThan(0.35);
    expect(made / original).toBeLessThan(1.6);
  });

  test.each([
    ['an edge', 45, 10],
    ['a corner', 45, 35.264],
  ])('a whole body shows no seam at %s of its cube', async (_, x, y) => {
    const layers = [
      { type: 'noise', stack: [{ wavelength: 3000, amplitude: 300, octaves: 5 }] },
      { type: 'refine', process, source_cell: 100 },
    ];
    const { ground } = await projectOf({ body: MOON, layers });
    const step = 3 / 30_323;
    const made = heightsOn(ground, gridOf(step, 96, x - 48 * step, y + 48 * step), 3);
    const onSeam = rms(bendsOf(made, (i) => i === 47 || i === 48)) / rms(bendsOf(made));
    expect(onSeam).toBeGreaterThan(0.4);
    expect(onSeam).toBeLessThan(1.5);
  });

  gpuTest('the GPU runs the same passes to the same ground', async () => {
    const ground = await refined(hills, { process, amount: 0.8 });
    const [grid, tile] = [gridOf(5, 60, 400, -500), { column: 0, row: 0, width: 60, height: 45 }];
    const expected = ground.heightsOn(grid, tile, 5);
    const apply = vi.spyOn(ground.layers[0], 'apply');
    const onDevice = await DeviceGround.open(ground, 5, await sharedDevice());
    // In two patches, which share their levels.
    const halves = [0, 20].map((row) => ({ ...tile, row, height: row ? 25 : 20 }));
    const patches = halves.map((half) => ({ places: placesOf(grid, half), width: 60 }));
    const found = (await onDevice.heightsOf(patches)).flatMap((heights) => [...heights]);
    expect(apply).not.toHaveBeenCalled();
    expect(worst(less(found, expected))).toBeLessThan(0.01);
  });
});

/** A winding valley that falls to the south, between rough sides. */
const valley = (x, y) => {
  const aside = Math.abs(x - 770 - 120 * Math.sin(y / 200));
  return 0.03 * y + 0.5 * aside + Math.min(1, aside / 300) * 0.5 * (hills(x, y) - 900);
};

test('gullies dam no valley', async () => {
  const [made, plain] = (await Promise.all([refined(valley), refined(valley, null)])).map((ground) =>
    heightsOn(ground, FINE),
  );
  expect(pondedOf(made)).toBeLessThan(1.2 * pondedOf(plain));
});

test('water runs in the valley, and rock is bare only where it is steep', async () => {
  const ground = await refined((x, y) => valley(x, y) + 1.5 * Math.max(0, x - 1250));
  const meanAt = (name, xOf) =>
    ground.scratch.scoped(() => {
      const y = Float64Array.from({ length: 100 }, (_, i) => -300 - 10 * i);
      const values = new Float32Array(100);
      ground.field(name)(new Samples(ground.body, { x: y.map(xOf), y }, 8), values);
      return values.reduce((sum, value) => sum + value) / 100;
    });
  const [floor, side, cliff] = [(y) => 770 + 120 * Math.sin(y / 200), () => 300, () => 1400];
  expect(meanAt('flow', floor)).toBeGreaterThan(2 * meanAt('flow', side));
  expect(meanAt('sediment', floor)).toBeGreaterThan(3 * meanAt('sediment', cliff));
  expect(meanAt('rock', cliff)).toBeGreaterThan(0.9);
  expect(meanAt('rock', side)).toBeLessThan(0.2);
  expect(meanAt('wear', side)).toBeGreaterThan(0.05);
});

test('amount scales the detail, and min_roughness gives a plane some', async () => {
  const [none, half, all] = (await Promise.all([0, 0.5, 1].map((amount) => refined(hills, { amount })))).map((ground) =>
    heightsOn(ground, FINE),
  );
  expect(worst(less(less(all, half), less(half, none)))).toBeLessThan(1e-9);
  expect(rms(bendsOf(heightsOn(await refined((x) => 0.3 * x, { min_roughness: 0.1 }), FINE)))).toBeGreaterThan(0.05);
});

test("a shape model's own bumps are continued", async () => {
  const config = { body: { type: 'shape_model', path: 'potato.icq' }, layers: [{ type: 'refine' }] };
  const { ground } = await projectOf(config, { 'potato.icq': potato() });
  const heights = heightsOn(ground, gridOf(0.25, 128), 2);
  expect(rms(bendsOf(heights))).toBeGreaterThan(1e-4);
  expect(worst(heights)).toBeLessThan(3);
});

test('each DEM of a chain is refined from its own cells', async () => {
  const files = {
    'coarse.tif': await demOf({ left: 0, top: 0, cell: CELL, width: SIDE, height: SIDE }, hills),
    'fine.tif': await demOf(
      { left: 128, top: -128, cell: 8, width: 32, height: 32 },
      (x, y) => hills(x, y) + 0.3 * uniform(mix(x, y)),
    ),
  };
  const base = {
    type: 'chain',
    sources: Object.keys(files)
      .reverse()
      .map((path) => ({ type: 'raster', path })),
  };
  const [made, plain] = await Promise.all(
    [[{ type: 'refine' }], []].map(async (layers) => (await projectOf({ base, layers }, files)).ground),
  );
  const changeOver = (grid) => rms(less(heightsOn(made, grid), heightsOn(plain, grid)));
  expect(changeOver(gridOf(8, 32, 128, -128))).toBeLessThan(1e-9);
  expect(changeOver(gridOf(8, 32, 900, -900))).toBeGreaterThan(0.2);
});

test('a long sweep, which writes over the patches behind it, has the bits of a small window', async () => {
  const [swept, fresh] = await Promise.all([0, 1].map(() => refined(hills, { process: 'impacts' })));
  const grid = gridOf(1, 1100, 3, -5);
  const heights = heightsOn(swept, grid);
  for (const row of [0, 770, 1099]) {
    const line = { column: 0, row, width: 1100, height: 1 };
    for (const ground of [fresh, swept])
      expect(ground.heightsOn(grid, line, 1)).toEqual(heights.slice(row * 1100, (row + 1) * 1100));
  }
});

test('from cells of 10 km, a range gets slopes many times their own', async () => {
  const [cell, scale] = [10_000, 10_000 / CELL];
  const range = (x, y) => 25 * hills(x / scale, y / scale);
  const grounds = await Promise.all([{}, null].map((layer) => refined(range, layer, { cell })));
  const [made, plain] = grounds.map((ground) => {
    const heights = heightsOn(ground, gridOf(150, 200, 20 * cell, -20 * cell));
    return rms(less(heights.slice(200), heights));
  });
  // The Alps are some ten times as steep over 150 m as over 10 km.
  expect(made / plain).toBeGreaterThan(3);
  expect(made / plain).toBeLessThan(15);
});

test('from cells of 10 km, it has few hollows, it keeps their means, and any window agrees', async () => {
  const [cell, scale] = [10_000, 10_000 / CELL];
  const range = (x, y) => 15 * hills(x / scale, y / scale) + 0.008 * y;
  const ground = await refined(range, {}, { cell });
  const grid = gridOf(cell / 32, 256, 20 * cell, -20 * cell);
  const [made, source] = [heightsOn(ground, grid), heightsOn(await refined(range, null, { cell }), grid)];
  const detailM = rms(less(made, source));
  expect(pondedOf(made) / made.length / detailM).toBeLessThan(0.085);
  // Real DEMs have up to 3 pits in 1,000 cells.
  expect(pitsOf({ grid: { ...grid, shape: 'flat' }, heightsM: made }).length / made.length).toBeLessThan(0.003);
  const cells = heightsOn(ground, gridOf(cell, 8, 20 * cell, -20 * cell));
  expect(rms(less(meansOf(made, 32), cells)) / detailM).toBeLessThan(0.3);
  const again = (await refined(range, {}, { cell })).heightsOn(
    grid,
    { column: 77, row: 99, width: 9, height: 1 },
    cell / 32,
  );
  expect([...again]).toEqual([...made.subarray(99 * 256 + 77, 99 * 256 + 86)]);
});

gpuTest('from cells of 10 km, ranges are raised on the CPU, and the GPU goes on from them', async () => {
  const ground = await refined((x, y) => 15 * hills(x / 300, y / 300), {}, { cell: 10_000 });
  for (const spacing of [600, 100, 70, 20]) {
    const [grid, tile] = [gridOf(spacing, 30, 201_300, -203_700), { column: 0, row: 0, width: 30, height: 30 }];
    const onDevice = await DeviceGround.open(ground, spacing, await sharedDevice());
    expect(onDevice.reasons[0] === undefined).toBe(spacing < 100);
    const [found] = await onDevice.heightsOf([{ places: placesOf(grid, tile), width: 30 }]);
    expect(worst(less(found, ground.heightsOn(grid, tile, spacing)))).toBeLessThan(0.05);
  }
});

test('with nothing beneath it, it is refused', async () => {
  await expect(projectOf({ layers: [{ type: 'refine' }] })).rejects.toThrow('layers[0]: finds no relief');
});
