import { expect } from 'vitest';
import { generate, loadTerrain } from '../src/index.ts';
import { gdalValues } from './support/gdal.ts';
import { testWith } from './support/outside.ts';
import { workspace } from './support/workspace.ts';

testWith('gdalinfo')('a refined raster, which is made in squares of tiles, has each tile in its place', async () => {
  const region = { width: 1100, height: 600, pixel_size: 1 };
  const { path } = workspace({
    'site.json': {
      schema_version: 1,
      layers: [
        { type: 'noise', stack: [{ wavelength: 300, amplitude: 30, octaves: 5 }] },
        { type: 'refine', process: 'impacts', source_cell: 8 },
      ],
      outputs: [
        { type: 'heightmap', path: 'plain.tif', region, tile_size: 208 },
        { type: 'heightmap', path: 'cog.tif', region, tile_size: 208, cog: true },
      ],
    },
  });
  await generate(path('site.json'), { threads: 1 });
  const { heights } = await (await loadTerrain(path('site.json'))).grid(region);
  for (const name of ['plain.tif', 'cog.tif'])
    expect(gdalValues(path(name)).filter((heightM, at) => heightM !== Math.fround(heights[at]))).toHaveLength(0);
});
