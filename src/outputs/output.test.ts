import { expect, test } from 'vitest';
import { demOf, projectOf } from '../../test/support/sites.ts';

test('a region is refused only if no source of the base lies under it', async () => {
  const dem = (left) => demOf({ left, top: 8, cell: 1, width: 16, height: 16 }, () => 1);
  const sources = ['a.tif', 'b.tif'].map((path) => ({ type: 'raster', path }));
  const outputs = [108, 900].map((centre_x) => ({
    type: 'heightmap',
    path: `${centre_x}.tif`,
    region: { width: 8, height: 8, centre_x },
  }));
  const files = { 'a.tif': await dem(0), 'b.tif': await dem(100) };
  const project = await projectOf({ base: { type: 'chain', sources }, outputs }, files);
  expect((await project.plan(0)).partCount).toBe(1);
  await expect(project.plan(1)).rejects.toThrow('outputs[1].region: lies outside the base');
});
