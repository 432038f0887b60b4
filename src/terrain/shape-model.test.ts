import { expect, test } from 'vitest';
import { BOX_CORNERS, BOX_QUADS, boxRadius, cubeDirections, objOf, yUp } from '../../test/support/meshes.ts';
import { shared, testWith } from '../../test/support/outside.ts';
import { memoryFiles } from '../input/files.ts';
import { DiskFiles } from '../run/disk.ts';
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
  [{}, yUp],
  [{ up_axis: 'z' }, (point) => point],
  [{ metres_per_unit: 1000 }, inKilometres],
])('a box read with %j stands the right way up, at its true size', async (fields, place) => {
  const { radiiM, warnings } = await loadBox(fields, place);
  expect([...radiiM]).toEqual(cubeDirections(4).map((direction) => expect.closeTo(boxRadius(direction), 4)));
  expect(warnings).toEqual([]);
});

test('kilometres read as metres give a warning, unless the unit is stated', async () => {
  expect((await loadBox({}, inKilometres)).warnings).toEqual([expect.stringMatching(/a.obj: .*0.9 m.*kilometres/)]);
  expect((await loadBox({ metres_per_unit: 1 }, inKilometres)).warnings).toEqual([]);
});

test('refusals name the field and the file', async () => {
  await expect(loadBox({}, yUp, BOX_QUADS.slice(1))).rejects.toThrow(/^path: a.obj: the mesh has holes/);
  await expect(loadBox({ path: 'a.ply' }, yUp)).rejects.toThrow(/^path: "a.ply" must end in .icq, /);
});

testWith('shared')('Bennu is the same body as OBJ and as ICQ, and its OBJ needs a unit and an axis', async () => {
  const files = new DiskFiles(shared('data/shapes'));
  const icq = await load({ path: 'bennu_ola_q32.icq' }, files);
  const obj = await load({ path: 'bennu_ola_12m.obj', q: 32, metres_per_unit: 1000, up_axis: 'z' }, files);
  expect([icq.q, icq.warnings, obj.warnings]).toEqual([32, [], []]);
  // They may split a quad along different diagonals.
  const gapsM = Array.from(icq.radiiM, (radius, node) => Math.abs(radius - obj.radiiM[node]));
  expect(gapsM.reduce((sum, gap) => sum + gap) / gapsM.length).toBeLessThan(0.2);
  const plain = await load({ path: 'bennu_ola_12m.obj' }, files);
  expect(plain.q).toBe(256);
  expect(plain.warnings).toEqual([expect.stringContaining('metres_per_unit'), expect.stringContaining('up_axis')]);
});
