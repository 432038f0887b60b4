import { describe, expect, test } from 'vitest';
import { BOX_CORNERS, BOX_QUADS, BOX_TRIANGLES, meshOf, plyOf, volumeOf } from '../../../test/support/meshes.ts';
import { memoryFiles } from '../../core/input/files.ts';
import { readMesh } from './read.ts';

const read = (name, contents) => readMesh(name, memoryFiles({ [name]: Buffer.from(contents) }));

describe('plate models', () => {
  const plates = (from) => BOX_TRIANGLES.map((face) => face.map((vertex) => vertex + from));
  const numbered = (rows, from = 1) => rows.map((row, index) => [index + from, ...row]);
  const marked = (rows, letter) => rows.map((row) => [letter, ...row]);
  const textOf = (rows) => rows.map((row) => `   ${row.join('\t ')}\r\n`).join('');
  const [V, F] = [BOX_CORNERS, plates(1)];

  test.each([
    ['both counts, numbered', [[8, 12], ...numbered(V), ...numbered(F)]],
    ['a count before each table, numbered', [[8], ...numbered(V), [12], ...numbered(F)]],
    ['a count before each table', [[8], ...V, [12], ...F]],
    ['counts on two lines', [[8], [12], ...V, ...F]],
    ['one count, numbered', [[8], ...numbered(V), ...numbered(F)]],
    ['no counts, numbered', [...numbered(V), ...numbered(F)]],
    ['numbered from 0', [[8, 12], ...numbered(V, 0), ...numbered(plates(0), 0)]],
    ['counted from 0', [[8, 12], ...V, ...plates(0)]],
    ['corner counts', [[8, 12], ...V, ...F.flatMap((face) => [[3], face])]],
    ['lettered', [['# km'], ...marked(V, 'v'), ...marked(F, 'f')]],
    ['lettered from 0, after counts', [[8, 12], ...marked(V, 'V'), ...marked(plates(0), 'F')]],
    ['lettered and numbered', [...marked(numbered(V), 'v'), ...marked(numbered(F), 'f')]],
  ])('%s', async (_, rows) => {
    for (const name of ['a.tab', 'A.PLT', 'shape.txt'])
      expect(await read(name, textOf(rows))).toEqual(meshOf(V, BOX_TRIANGLES));
  });

  test('parted by commas, which are not taken for decimal marks', async () => {
    const rows = [[8, 12], ...numbered(V.map((corner) => corner.map((part) => part.toFixed(1)))), ...numbered(F)];
    expect(await read('a.tab', rows.join('\n'))).toEqual(meshOf(V, BOX_TRIANGLES));
    await expect(read('a.tab', textOf(rows).replaceAll('.', ','))).rejects.toThrow('use a decimal point');
  });

  test.each([
    [[[8, 12], ...V, ...F.slice(1)], /should hold 12 plates, but has 11/],
    [[[8], ...V.slice(1), [12], ...F], /should hold 8 vertices, but has 7/],
    [[[8, 12], ...numbered(V).toSpliced(3, 1), ...numbered(F)], /a.tab:5: expected vertex 4/],
    [[[8, 12], ...V, ...plates(2)], /uses vertex 9/],
    [
      [
        [0, -90, 5.1],
        [5, -90, 5.1],
      ],
      /latitudes, longitudes and radii/,
    ],
  ])('refuses fault %#', (rows, message) => expect(read('a.tab', textOf(rows))).rejects.toThrow(message));
});

describe('PLY', () => {
  // The first quad gains a corner half way along an edge.
  const points = [...BOX_CORNERS, [-100, 150, -300]];
  const faces = BOX_QUADS.with(0, [0, 8, 2, 3, 1]);

  test.each(['ascii', 'binary_little_endian', 'binary_big_endian'])('%s, with any polygons', async (format) => {
    for (const newline of ['\n', '\r\n']) {
      const bytes = plyOf(points, faces, format, newline);
      const mesh = await read('a.ply', bytes);
      expect([...mesh.positions]).toEqual(points.flat());
      expect(volumeOf(mesh)).toBeCloseTo(500 * 700 * 900);
      await expect(read('a.ply', bytes.subarray(0, -9))).rejects.toThrow(/cut short/);
    }
  });

  test('refuses a cloud of points, and a face with no vertex', async () => {
    await expect(read('a.ply', plyOf(points, [], 'ascii'))).rejects.toThrow(/points but no faces/);
    await expect(read('a.ply', plyOf(points, [[0, 1, 9]], 'ascii'))).rejects.toThrow(/uses vertex 9/);
  });
});
