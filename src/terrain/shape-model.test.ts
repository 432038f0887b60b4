import { expect, test } from 'vitest';
import { BOX_CORNERS, BOX_QUADS, boxRadius, cubeDirections, objOf, plyOf, yUp } from '../../test/support/meshes.ts';
import { shared, testWith } from '../../test/support/outside.ts';
import { memoryFiles } from '../core/input/files.ts';
import { DiskFiles } from '../runtime/disk.ts';
import { readShapeModel } from './shape-model.ts';

async function load(fields, files) {
  const warnings = [];
  const config = { q: null, metres_per_unit: null, up_axis: null, ...fields };
  return { ...(await readShapeModel(config, files, (message) => warnings.push(message))), warnings };
}

const loadBox = (fields, place, faces = BOX_QUADS) =>
  load({ path: 'a.obj', q: 4, ...fields }, memoryFiles({ 'a.obj': Buffer.from(objOf(BOX_CORNERS.map(place), faces)) }));

const inKilometres = (point) => yUp(point).map((part) => part / 1000);

test.each([
  [{ metres_per_unit: 1 }, yUp],
  [{ metres_per_unit: 1, up_axis: 'z' }, (point) => point],
  [{ metres_per_unit: 1000 }, inKilometres],
])('a box read with %j stands the right way up, at its true size', async (fields, place) => {
  const { radiiM, warnings } = await loadBox(fields, place);
  expect([...radiiM]).toEqual(cubeDirections(4).map((direction) => expect.closeTo(boxRadius(direction), 4)));
  expect(warnings).toEqual([]);
});

const loadRemarked = (remark, fields) =>
  load(
    { path: 'a.obj', q: 2, up_axis: 'z', ...fields },
    memoryFiles({ 'a.obj': Buffer.from(`${remark}\n${objOf(BOX_CORNERS, BOX_QUADS)}`) }),
  );

test.each([
  ['# Units: km', 1000],
  ['#UNIT = KILOMETERS', 1000],
  ['# Vertex coordinates are given in kilometres.', 1000],
  ['# x, y, z (km); 12 m between vertices', 1000],
  ['# A body 0.9 km long. Units: metres', 1],
  ['# units=cm', 0.01],
])('the remark %j gives the unit', async (remark, metres) => {
  // The middle of the first face looks along z.
  expect((await loadRemarked(remark)).radiiM[4] / metres).toBeCloseTo(600, 4);
  expect((await loadRemarked(remark, { metres_per_unit: 2 })).radiiM[4]).toBeCloseTo(1200, 4);
});

test('a unit or a pole that could be either of two is refused by name', async () => {
  await expect(loadBox({}, inKilometres)).rejects.toThrow(/^metres_per_unit: .*0.9 km or 0.9 m/);
  expect((await loadBox({ metres_per_unit: 1 }, inKilometres)).warnings).toEqual([]);
  for (const remark of ['', '# Blender 4.2', '# Kleopatra, 217km long', '# units: km\n# units: m'])
    await expect(loadRemarked(remark)).rejects.toThrow(/^metres_per_unit: /);
  await expect(loadRemarked('# Units: km', { up_axis: null })).rejects.toThrow(/^up_axis: /);
  await expect(loadBox({ metres_per_unit: 1 }, ([x, y, z]) => [z, y, x])).rejects.toThrow(
    /^up_axis: .*shortest along Z/,
  );
});

test('a mesh too large to be in kilometres is in metres', async () => {
  const times = (factor) => (point) => yUp(point).map((part) => part * factor);
  expect((await loadBox({ q: 2 }, times(15))).radiiM[4]).toBeCloseTo(9000, 3);
  await expect(loadBox({}, times(14))).rejects.toThrow(/^metres_per_unit: .*12,?600 km or/);
});

const loadLabelled = (name, label) =>
  load(
    { path: 'a.ply', q: 2 },
    memoryFiles({ 'a.ply': plyOf(BOX_CORNERS, BOX_QUADS, 'ascii'), [name]: Buffer.from(label) }),
  );

test('a label gives the unit of its columns, and not that of a resolution', async () => {
  const pds3 = 'MAP_SCALE = 5 <M>\r\nOBJECT = COLUMN\r\n  UNIT = "KILOMETER"\r\nEND_OBJECT = COLUMN\r\n';
  const resolution = '<pixel_resolution unit="m">5</pixel_resolution>';
  expect((await loadLabelled('A.LBL', pds3)).radiiM[4] / 1000).toBeCloseTo(600, 4);
  expect((await loadLabelled('a.xml', `${resolution}<unit>km</unit>`)).radiiM[4] / 1000).toBeCloseTo(600, 4);
  await expect(loadLabelled('a.xml', resolution)).rejects.toThrow(/^metres_per_unit: /);
});

test('refusals name the field and the file', async () => {
  await expect(loadBox({ metres_per_unit: 1 }, yUp, BOX_QUADS.slice(1))).rejects.toThrow(
    /^path: a.obj: the mesh has holes/,
  );
  await expect(loadBox({ path: 'a.fbx' }, yUp)).rejects.toThrow(/^path: "a.fbx" must end in .icq, /);
});

testWith('shared')('Bennu is the same body as OBJ and as ICQ, and its OBJ needs an axis', async () => {
  const files = new DiskFiles(shared('data/shapes'));
  const icq = await load({ path: 'bennu_ola_q32.icq', q: 32 }, files);
  const obj = await load({ path: 'bennu_ola_12m.obj', q: 32, up_axis: 'z' }, files);
  expect([icq.q, icq.warnings, obj.warnings]).toEqual([32, [], []]);
  // They may split a quad along different diagonals.
  const gapsM = Array.from(icq.radiiM, (radius, node) => Math.abs(radius - obj.radiiM[node]));
  expect(gapsM.reduce((sum, gap) => sum + gap) / gapsM.length).toBeLessThan(0.2);
  await expect(load({ path: 'bennu_ola_12m.obj' }, files)).rejects.toThrow(/^up_axis: /);
});
