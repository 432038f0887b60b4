import { Document, NodeIO } from '@gltf-transform/core';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { BOX_CORNERS, BOX_QUADS, BOX_TRIANGLES, isClosed, objOf, volumeOf, yUp } from '../../../test/support/meshes.ts';
import { memoryFiles } from '../../core/input/files.ts';
import { readMesh } from './read.ts';

const BOX_VOLUME = 500 * 700 * 900;
const read = (path, contents, others = {}) => readMesh(path, memoryFiles({ [path]: Buffer.from(contents), ...others }));
const cornersOf = ({ positions, triangles }) =>
  Array.from(triangles, (vertex) => Array.from(positions.subarray(3 * vertex, 3 * vertex + 3), (part) => part + 0));
const boxCorners = BOX_TRIANGLES.flat().map((vertex) => BOX_CORNERS[vertex]);

describe('OBJ', () => {
  const clean = objOf(BOX_CORNERS.map(yUp), BOX_QUADS);
  const inFaces = (change) => clean.replace(/^f .*/gm, (line) => line.replace(/\d+/g, change));

  test.each([
    ['quads', clean],
    ['CRLF and a byte-order mark', `\ufeff${clean.replaceAll('\n', '\r\n')}`],
    ['lone carriage returns', clean.replaceAll('\n', '\r')],
    ['tabs, and no last line end', clean.replaceAll(' ', '\t ').trim()],
    ['comments, some ending in a backslash', clean.replaceAll('\n', '# ‘é’ C:\\\n')],
    ['continued lines', clean.replaceAll(' ', '\\ \r\n')],
    ['negative indices', inFaces((number) => number - 9)],
    ['texture and normal indices', inFaces((number) => `${number}/${number % 2 ? '' : 1}/2`)],
    ['groups, materials and colours', clean.replace(/^f/gm, 'o a b\nusemtl c\nf').replace(/^v.*/gm, '$& 1 0 0')],
    ['exponents', clean.replaceAll('00', '.E+02')],
    ['faces before vertices', clean.slice(clean.indexOf('f')) + clean.slice(0, clean.indexOf('f'))],
  ])('reads %s', async (_, text) => {
    expect(cornersOf(await read('box.OBJ', text))).toEqual(boxCorners);
  });

  test('lines are whole and counted across blocks, wherever one ends', async () => {
    const text = clean.replaceAll('\n', '\r\n');
    for (const before of [0, 1, 9, text.indexOf('\r') + 1]) {
      const padded = `${'#'.padEnd(2 ** 22 - 2 - before)}\r\n${text}`;
      expect(cornersOf(await read('a.obj', padded))).toEqual(boxCorners);
      await expect(read('a.obj', `${padded}x`)).rejects.toThrow('a.obj:16:');
    }
  });

  test('numbers are read as JavaScript reads them', () =>
    fc.assert(
      fc.asyncProperty(fc.double({ min: -1e6, max: 1e6, noNaN: true }), fc.nat(25), async (value, decimals) => {
        const word = (value + Math.PI).toFixed(decimals);
        expect((await read('a.obj', `v ${word} 0 0\nf 1 1 1`)).positions[0]).toBe(Number(word));
      }),
    ));

  test.each([0, 1, 2, 3, 4, 5])('a concave face starting at corner %i keeps its notch', async (start) => {
    const outline = [0, 0, 2, 0, 2, 1, 1, 1, 1, 2, 0, 2];
    const points = [0, 1, 2, 3, 4, 5].map((corner) => yUp([outline[2 * corner], outline[2 * corner + 1], 3]));
    const mesh = await read('l.obj', objOf(points, [points.map((_, corner) => (corner + start) % 6)]));
    const areas = [0, 3, 6, 9].map((at) => volumeOf({ ...mesh, triangles: mesh.triangles.subarray(at, at + 3) }));
    expect(areas.reduce((sum, area) => sum + Math.abs(area), 0)).toBeCloseTo(3);
    expect(volumeOf(mesh)).toBeCloseTo(3);
  });

  test.each([
    ['v 1 2\n', /a.obj:1: the line ends where a coordinate/],
    ['\nv 1,5 2 3\n', /a.obj:2: .*"1,5"; use a decimal point/],
    ['v 1 nan 3\n', /a.obj:1: .*"nan"/],
    ['v 1 - 3\n', /a.obj:1: .*"-"/],
    [`${clean}f 1 2 9\n`, /a.obj:15: .*vertex 9, but the file has only 8/],
    [`${clean}f 0 1 2\n`, /a.obj:15: there is no vertex 0/],
    [`${clean}f -9 1 2\n`, /a.obj:15: there is no vertex -9/],
    [`${clean}f 1 2\n`, /a.obj:15: a face needs at least 3/],
    ['cstype bspline\n', /free-form/],
    ['V 1 2 3\n', /"V" is not an OBJ statement/],
    ['v 1 2 3\n', /a.obj: the file holds no faces/],
    [Buffer.from(clean, 'utf16le'), /not UTF-8/],
  ])('refuses fault %#', (text, message) => expect(read('a.obj', text)).rejects.toThrow(message));
});

describe('ICQ', () => {
  // The corners of each face of a cube with Q = 1, from the format's table of faces.
  const lines = [6, 7, 4, 5, 4, 5, 0, 1, 6, 4, 2, 0, 7, 6, 3, 2, 5, 7, 1, 3, 0, 1, 2, 3].map((corner) =>
    BOX_CORNERS[corner].join('   '),
  );

  test('is z-up and wound outward, and may have padding, Fortran exponents and more columns', async () => {
    const mesh = await read('a.tab', `     1\r\n${lines.map((line) => `  ${line}D0  0.98\r\n`).join('')}\r\n\x1a`);
    expect(mesh.q).toBe(1);
    expect([...mesh.positions.subarray(0, 3)]).toEqual(BOX_CORNERS[6]);
    expect(volumeOf(mesh)).toBeCloseTo(BOX_VOLUME);
  });

  test.each([
    [['1', ...lines.slice(1)], /a.icq:24: Q = 1 needs 24 .* ends after 23/],
    [['1', ...lines, '1 2 3'], /a.icq:26: .* has more/],
    [['5000', ...lines], /a.icq:1: .*only Q/],
    [[], /only Q/],
  ])('refuses fault %#', (text, message) => expect(read('a.icq', text.join('\n'))).rejects.toThrow(message));
});

describe('STL', () => {
  const facet = (face) =>
    `facet normal 0 0 0\n outer loop\n${face.map((vertex) => `  vertex ${BOX_CORNERS[vertex].join(' ')}\n`).join('')} endloop\nendfacet\n`;
  const ascii = `solid box\n${BOX_TRIANGLES.map(facet).join('')}endsolid box\n`;
  const binary = Buffer.alloc(84 + 50 * 12);
  binary.write('solid, though binary');
  binary.writeUInt32LE(12, 80);
  for (const [at, part] of boxCorners.flat().entries())
    binary.writeFloatLE(part, 96 + 50 * Math.floor(at / 9) + 4 * (at % 9));

  test.each([ascii, ascii.toUpperCase(), binary])('reads form %#', async (contents) => {
    expect(cornersOf(await read('a.stl', contents))).toEqual(boxCorners);
  });

  test('refuses a file cut short', async () => {
    await expect(read('a.stl', binary.subarray(0, 600))).rejects.toThrow(/should hold 12 triangles, but has 10/);
    await expect(read('a.stl', ascii.slice(0, ascii.indexOf('endloop')))).rejects.toThrow(/a.stl:7: .*middle/);
  });
});

describe('glTF', () => {
  const io = new NodeIO();

  /** The box, stored at half size and off centre, under nodes that put it back. */
  function boxDocument(parts = [[4, BOX_TRIANGLES.flat()]], scaleX = 2) {
    const document = new Document();
    const buffer = document.createBuffer().setURI('the box.bin');
    const accessor = (type, array) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
    const stored = BOX_CORNERS.map(yUp).flatMap(([x, y, z]) => [x / 2, y / 2 - 10, z / 2]);
    const points = accessor('VEC3', Float32Array.from(stored));
    const mesh = document.createMesh();
    for (const [mode, indices] of parts) {
      const primitive = document.createPrimitive().setMode(mode).setAttribute('POSITION', points);
      mesh.addPrimitive(primitive.setIndices(accessor('SCALAR', Uint16Array.from(indices))));
    }
    const child = document.createNode().setMesh(mesh).setTranslation([0, 10, 0]);
    document.createScene().addChild(document.createNode().setScale([scaleX, 2, 2]).addChild(child));
    return document;
  }

  async function readChanged(change) {
    const { json, resources } = await io.writeJSON(boxDocument());
    const bin = resources['the box.bin'];
    const others = { 'models/the box.bin': bin };
    change(json, others, bin);
    return read('models/a.gltf', JSON.stringify(json), others);
  }

  test('applies node transforms, and keeps a mirrored mesh facing out', async () => {
    expect(cornersOf(await read('a.glb', await io.writeBinary(boxDocument())))).toEqual(boxCorners);
    const mirrored = await read('a.glb', await io.writeBinary(boxDocument(undefined, -2)));
    expect([volumeOf(mirrored), isClosed(mirrored)]).toEqual([BOX_VOLUME, true]);
  });

  test('reads strips and fans, and passes over lines', async () => {
    const parts = BOX_QUADS.map(([a, b, c, d], n) => (n % 2 ? [5, [a, b, d, c]] : [6, [a, b, c, d]]));
    const mesh = await read('a.glb', await io.writeBinary(boxDocument([...parts, [1, [0, 1, 2, 7]]])));
    expect([volumeOf(mesh), mesh.triangles.length]).toEqual([BOX_VOLUME, 36]);
  });

  test.each([
    ['an escaped path', (json) => Object.assign(json.buffers[0], { uri: 'the%20box.bin' })],
    [
      'a data URI',
      (json, _, bin) =>
        Object.assign(json.buffers[0], {
          uri: `data:application/gltf-buffer;base64,${Buffer.from(bin).toString('base64')}`,
        }),
    ],
    [
      'a lost texture',
      (json) => Object.assign(json, { images: [{ uri: 'lost.webp' }], extensionsRequired: ['EXT_texture_webp'] }),
    ],
  ])('reads a file with %s', async (_, change) => expect(cornersOf(await readChanged(change))).toEqual(boxCorners));

  test.each([
    [(json) => Object.assign(json, { extensionsRequired: ['KHR_draco_mesh_compression'] }), /a.gltf: .*KHR_draco/],
    [(_, others) => delete others['models/the box.bin'], /the box.bin: no such file/],
    [(_, others, bin) => Object.assign(others, { 'models/the box.bin': bin.subarray(8) }), /a.gltf: cut short/],
    [(json) => delete json.asset, /a.gltf: damaged, or not glTF 2.0/],
  ])('refuses fault %#', (change, message) => expect(readChanged(change)).rejects.toThrow(message));
});
