/** `world-v1` is a world, its bake and its tiles as version 0.1.0 wrote them. It must never be made again. */
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { pngOf, readGodot, worstError } from '../support/exports.ts';
import { gdalValues } from '../support/gdal.ts';
import { workspace } from '../support/workspace.ts';

const STORED = 'test/pinned/world-v1';
const [WIDTH, CELL_M] = [120, 8];

function storedWorld() {
  const space = workspace();
  cpSync(STORED, space.folder, { recursive: true });
  const report = (...args) => {
    const { stdout, stderr, status } = space.terrane([...args, '--json', '--threads', '1']);
    expect([status, status && stderr]).toEqual([0, 0]);
    return JSON.parse(stdout);
  };
  return { ...space, report };
}

const jsonAt = (path) => JSON.parse(readFileSync(path, 'utf8'));

test('its bake exports with its own heights, classes, rivers and marks', () => {
  const { report, path } = storedWorld();
  const made = report('export', 'Bake_001', '--target', 'godot', '--no-detail', '--spacing', '8', '--out', path('out'));
  const heightsM = gdalValues(`${STORED}/Bake_001/planet_height.tif`);
  const [originX, originY] = [made.origin.x, made.origin.y];
  const cellAt = (east, north) => Math.floor(-(originY + north) / CELL_M) * WIDTH + Math.floor((originX + east) / CELL_M);
  const isInside = ({ x, y }) => Math.abs(x) < 470 && Math.abs(y) < 280;
  const points = readGodot(made).filter(isInside);
  expect(points.length).toBeGreaterThan(8000);
  expect(worstError(points, (east, north) => heightsM[cellAt(east, north)])).toBeLessThan(1e-4);
  expect(made.layers.map(({ name }) => name)).toEqual(expect.arrayContaining(['sand', 'grass', 'river']));
  expect(made.classes.map(({ name }) => name)).toEqual(expect.arrayContaining(['highland', 'desert']));
  expect(made.overlay.map(({ mark }) => mark)).toEqual(['wood', 'town', 'road']);
});

test('its tiles are made again with the same files and marks, and other detail on the same ground', async () => {
  const { report, path } = storedWorld();
  report('tiles', '--out', 'again');
  const [before, after] = [`${STORED}/Bake_001/Tiles`, path('again')];
  const pictures = (folder) => readdirSync(folder).filter((name) => name.endsWith('.png'));
  expect(pictures(after)).toEqual(pictures(before));
  expect(jsonAt(`${after}/overlay.json`)).toMatchObject(jsonAt(`${before}/overlay.json`));
  const [lowM, highM] = jsonAt(`${before}/tiles.json`).elevation_range_m;
  for (const { files } of jsonAt(`${before}/tiles.json`).tiles) {
    const errorsOf = async (name) => {
      const [stored, made] = [await pngOf(before, name), await pngOf(after, name)];
      return Float64Array.from(stored.values, (level, i) => Math.abs(level - made.values[i])).sort();
    };
    expect((await errorsOf(files.overlay)).at(-1)).toBe(0);
    const errorsM = (await errorsOf(files.height)).map((levels) => (levels * (highM - lowM)) / 65_535);
    expect(errorsM[errorsM.length >> 1]).toBeLessThan(0.5);
    expect(errorsM.at(-1)).toBeLessThan(12);
  }
});
