import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gltfFaults } from '../../../test/support/meshes.ts';
import { memoryFiles } from '../../core/input/files.ts';
import { NUMBER_BYTES, writeDecimal } from './ascii.ts';
import { gridPart } from './lattice-parts.ts';
import { readMesh } from './read.ts';
import { checkCapacity, encodePart, MeshWriter, TRIANGLE_FORMATS } from './write.ts';

/** Writes rows of [x, y, z] in bands, and returns the files by name. */
function writeRows(format, rows, bandRows) {
  const contents = {};
  const writer = new MeshWriter(format, `é #1.${format}`, (path) => {
    contents[path] = Buffer.alloc(0);
    return {
      get size() {
        return contents[path].length;
      },
      append: (data) => Object.assign(contents, { [path]: Buffer.concat([contents[path], Buffer.from(data)]) }),
      patch: (offset, bytes) => contents[path].set(bytes, offset),
    };
  });
  for (let first = 0; first < rows.length; first += bandRows) {
    const positions = Float64Array.from(rows.slice(Math.max(0, first - 1), first + bandRows + 1).flat(2));
    const rowCount = Math.min(bandRows, rows.length - first);
    writer.add(encodePart(format, gridPart({ width: rows[0].length, positions }, first, rowCount, false)));
  }
  writer.finish();
  return contents;
}

test.each(TRIANGLE_FORMATS)('%s holds every whole square of a grid with voids, however it is banded', (format) => {
  const hasData = fc.nat(5).map((draw) => draw > 0);
  const masks = fc.array(fc.array(hasData, { minLength: 5, maxLength: 5 }), { minLength: 2, maxLength: 7 });
  return fc.assert(
    fc.asyncProperty(masks, fc.integer({ min: 1, max: 3 }), async (mask, bandRows) => {
      const rows = mask.map((row, j) => row.map((valid, i) => [i + 1, -j - 1, valid ? 1 + (i * j) / 8 : Number.NaN]));
      const expected = rows
        .slice(1)
        .flatMap((south, j) =>
          [0, 1, 2, 3]
            .map((i) => [rows[j][i], south[i], south[i + 1], rows[j][i], south[i + 1], rows[j][i + 1]].flat())
            .filter((square) => !square.includes(Number.NaN)),
        );
      if (expected.length === 0) return expect(() => writeRows(format, rows, bandRows)).toThrow(/empty/);
      const files = writeRows(format, rows, bandRows);
      const path = Object.keys(files)[0];
      const { positions, triangles } = await readMesh(path, memoryFiles(files));
      expect([...triangles].flatMap((at) => [...positions.subarray(3 * at, 3 * at + 3)])).toEqual(expected.flat());
      if (format !== 'stl') expect(positions.length).toBe(3 * mask.flat().filter(Boolean).length);
      if (format.startsWith('gl')) expect(await gltfFaults(files[path], (name) => files[name])).toEqual([]);
    }),
  );
});

test('a slope has its true normal, y-up in OBJ and z-up in STL', () => {
  const rows = [0, -4].map((y) => [0, 4].map((x) => [x, y, 0.75 * y]));
  const text = (format) => Object.values(writeRows(format, rows, 1))[0];
  expect(String(text('obj'))).toContain('v 4 -3 4\nvn 0 0.8 0.6\nf 1//1 3//3 4//4\nf 1//1 4//4 2//2\n');
  const normal = [84, 88, 92].map((at) => text('stl').readFloatLE(at));
  expect(normal).toEqual([0, -0.6, 0.8].map((part) => expect.closeTo(part, 6)));
});

test('decimals are written to the nearest millionth', () => {
  const values = fc.oneof(
    fc.double({ min: -3e9, max: 3e9, noNaN: true }),
    fc.integer().map((units) => units / 1e5),
  );
  fc.assert(
    fc.property(values, (value) => {
      const bytes = Buffer.alloc(NUMBER_BYTES);
      const end = writeDecimal(bytes, 0, Float64Array.of(value), 0, 6);
      expect(Math.abs(Number(bytes.subarray(0, end)) - value)).toBeLessThan(5.01e-7 + 2e-16 * Math.abs(value));
    }),
    { numRuns: 500 },
  );
});

test('a mesh past its format’s counts is refused', () => {
  expect(() => checkCapacity('glb', 9500 ** 2, 2 * 9499 ** 2)).toThrow(/holds 4 GiB.*write .gltf/);
  expect(() => checkCapacity('glb', 9400 ** 2, 2 * 9399 ** 2)).not.toThrow();
  expect(() => checkCapacity('stl', 2 ** 31, 2 ** 32)).toThrow(/past the limit/);
});
