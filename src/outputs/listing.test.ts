import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { generate } from '../../dist/index.js';
import { workspace } from '../../test/support/workspace.ts';

const region = { width: 60, height: 60, pixel_size: 1 };

async function listOf(type, layer, more = {}) {
  const { folder } = workspace({});
  const outputs = [{ type: `${type}_list`, path: 'list.json', region, ...more }];
  const config = { schema_version: 1, layers: [{ type: `${type}s`, ...layer }], outputs };
  const [{ path, left_out }] = (await generate(config, { folder, threads: 1 })).files;
  return { rows: JSON.parse(readFileSync(path, 'utf8'))[`${type}s`], leftOut: left_out };
}

test.each([
  ['boulder', { min_diameter: 0.3 }],
  ['crater', { min_diameter: 0.5, max_diameter: 5 }],
])('a %s list counts what its spacing leaves out', async (type, layer) => {
  const [coarse, fine] = [await listOf(type, layer, { spacing: 1 }), await listOf(type, layer, { spacing: 0.01 })];
  expect(fine.leftOut).toEqual({ kind: `${type}s`, count: 0, spacing_m: 0.01 });
  expect(coarse.leftOut.count / (fine.rows.length - coarse.rows.length)).toBeCloseTo(1, 0.5);
});

test('with no spacing, boulders that the grid is too coarse for are listed', async () => {
  const { rows, leftOut } = await listOf('boulder', { min_diameter: 0.3 });
  const fine = await listOf('boulder', { min_diameter: 0.3 }, { spacing: 0.01 });
  expect(rows.length).toBeGreaterThan(20);
  expect(rows.map(({ id }) => id).sort()).toEqual(fine.rows.map(({ id }) => id).sort());
  expect(leftOut.count).toBe(0);
});

test('manual features are all listed unless a spacing is chosen, which counts those that it drops', async () => {
  const manual = [0.5, 1, 9].map((diameter) => ({ x: diameter, diameter })).concat({ x: 35, diameter: 1 });
  const layer = { generate: false, manual };
  expect(await listOf('crater', layer)).toMatchObject({ rows: { length: 3 }, leftOut: { count: 0 } });
  expect(await listOf('crater', layer, { spacing: 1 })).toMatchObject({ rows: { length: 1 }, leftOut: { count: 2 } });
});

test('the command says so in words', () => {
  const outputs = [{ type: 'boulder_list', path: 'b.csv', region, spacing: 1 }];
  const { terrane } = workspace({ 'c.json': { schema_version: 1, layers: [{ type: 'boulders' }], outputs } });
  const { stdout, stderr } = terrane(['generate', 'c.json']);
  expect(stdout + stderr).toMatch(/leaves out about [\d,]{4,} boulders too small for a spacing of 1 m/);
});
