import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BOX_CORNERS, BOX_QUADS, BOX_TRIANGLES, objOf, plyOf } from '../../../test/support/meshes.ts';
import { potato } from '../../../test/support/sites.ts';
import { memoryFiles } from '../../core/input/files.ts';
import { readMesh } from './read.ts';
import { readModel } from './read-model.ts';

const facet = (face) =>
  `facet normal 0 0 0\nouter loop\n${face.map((at) => `vertex ${BOX_CORNERS[at].join(' ')}\n`).join('')}endloop\nendfacet\n`;
const corners = BOX_TRIANGLES.map((face) => Float32Array.from([0, 0, 0, ...face.flatMap((at) => BOX_CORNERS[at])]));
const buffer = Buffer.from(Float32Array.from(BOX_TRIANGLES.flat().flatMap((at) => BOX_CORNERS[at])).buffer);

const FILES = {
  'a.obj': `mtllib a.mtl\nusemtl rock\nvt 0 1\n${objOf(BOX_CORNERS, BOX_QUADS).replace(/(?<=^f.*)\d+/gm, '$&/1')}`,
  'a.mtl': 'newmtl rock\nKd 0.5 0.4 0.3\nNs 20\nmap_Kd -s 1 1 1 rock.png\n',
  'a.icq': potato(2),
  'a.tab': ['8 12', ...BOX_CORNERS, ...BOX_TRIANGLES].join('\n').replaceAll(',', ' '),
  'text.ply': plyOf(BOX_CORNERS, BOX_QUADS, 'ascii'),
  'binary.ply': plyOf(BOX_CORNERS, BOX_QUADS, 'binary_little_endian'),
  'text.stl': `solid box\n${BOX_TRIANGLES.map(facet).join('')}endsolid box\n`,
  'binary.stl': Buffer.concat([
    Buffer.alloc(80),
    Buffer.of(12, 0, 0, 0),
    ...corners.flatMap((triangle) => [Buffer.from(triangle.buffer), Buffer.alloc(2)]),
  ]),
  'a.gltf': JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ children: [1], scale: [1, 2, 1] }, { mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, mode: 4 }] }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 36, type: 'VEC3' }],
    bufferViews: [{ buffer: 0, byteLength: buffer.length }],
    buffers: [{ uri: 'a.bin', byteLength: buffer.length }],
  }),
  'a.bin': buffer,
};

const edit = fc.tuple(fc.nat(9999), fc.nat(2), fc.constantFrom('', ...'\n -/.019e\\\0\xff', 'e999', 'nan', '99999999'));
const edits = fc.array(edit, { minLength: 1, maxLength: 3 });
const damaged = (text, [at, cut, put]) => text.slice(0, at % text.length) + put + text.slice((at % text.length) + cut);

test.each([
  ...['a.obj', 'a.icq', 'a.tab', 'text.ply', 'binary.ply', 'text.stl', 'binary.stl', 'a.gltf'].map((name) => [
    name,
    name,
  ]),
  ['a.mtl', 'a.obj'],
  ['a.bin', 'a.gltf'],
])('a damaged %s gives a sound mesh or a refusal', async (name, opened) => {
  const whole = Object.fromEntries(Object.entries(FILES).map(([each, contents]) => [each, Buffer.from(contents)]));
  let read = 0;
  for (const changes of [[], ...fc.sample(edits, Number(process.env.RUNS ?? 200))]) {
    const bytes = Buffer.from(changes.reduce(damaged, whole[name].toString('latin1')), 'latin1');
    const files = memoryFiles({ ...whole, [name]: bytes });
    const reading = /icq|tab/.test(name) ? readMesh(opened, files) : readModel(opened, files, () => {});
    const outcome = await reading.catch((error) => error);
    if (outcome instanceof Error) {
      expect(outcome.name, `${JSON.stringify(changes)}\n${outcome.stack}`).toBe('InputError');
      continue;
    }
    const { positions, triangles } = outcome;
    const isSound = positions.every(Number.isFinite) && triangles.every((at) => 3 * at < positions.length);
    expect(isSound, JSON.stringify(changes)).toBe(true);
    read++;
  }
  expect(read).toBeGreaterThan(1);
});
