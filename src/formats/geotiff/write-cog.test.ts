import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { gdal, gdalBands, gdalInfo } from '../../../test/support/gdal.ts';
import { testWith } from '../../../test/support/outside.ts';
import { cellsOf, expectSameValues, openBytes, tiffOf, wholeBand } from '../../../test/support/tiff.ts';
import { workspace } from '../../../test/support/workspace.ts';
import { tileAt, tileCount } from '../../core/geometry/grid.ts';
import { staging } from '../../runtime/staging.ts';
import { tileEncoder } from './write.ts';
import { CogWriter } from './write-cog.ts';
import { halved } from './write-overviews.ts';

const transform = [500, 2, 0, 900, 0, -2];
/** Whole numbers, whose means are exact, around a hole with a ragged edge. */
const ground = (column, row, band) =>
  Math.hypot(column - 40, row - 30) < 13 ? Number.NaN : Math.round(1000 * band + 300 * Math.sin(column * row));

async function writeCog(path, layout, bigFromBytes = undefined) {
  const encode = tileEncoder(layout);
  await staging(async (create) => {
    const writer = new CogWriter(create(path), layout, encode, bigFromBytes);
    for (let index = 0; index < tileCount(layout.grid, layout.tileSize); index++) {
      const tile = tileAt(layout.grid, layout.tileSize, index);
      for (let band = 0; band < layout.bands; band++) {
        const values = cellsOf(tile, (column, row) => ground(column, row, band));
        writer.add(index, band, encode(values, tile), halved(values, tile));
      }
    }
    writer.finish();
  });
}

/** GDAL's own check of the layout, which throws if it finds fault. Its other scripts say which Python has it. */
function validate(path) {
  const script = execFileSync('which', ['gdal_edit.py'], { encoding: 'utf8' }).trim();
  const [python, ...args] = /^#!\s*(.*)/.exec(readFileSync(script, 'utf8'))[1].split(' ');
  return gdal(python, ...args, '-m', 'osgeo_utils.samples.validate_cloud_optimized_geotiff', '--full-check=yes', path);
}

testWith('gdalinfo')("a COG is valid, and its overviews are GDAL's averages", async () => {
  const grid = { width: 200, height: 104, transform };
  const layout = { grid, bands: 2, tileSize: 32, compression: 'lzw', noData: Number.NaN, bandNames: ['a', 'b'] };
  const { path, write, folder } = workspace();
  await writeCog(path('cog.tif'), layout);
  expect(readdirSync(folder)).toEqual(['cog.tif']);
  expect(validate(path('cog.tif'))).toMatch(/is a valid cloud optimized GeoTIFF/);
  const info = gdalInfo(path('cog.tif'));
  expect([info.metadata.IMAGE_STRUCTURE.LAYOUT, info.geoTransform]).toEqual(['COG', transform]);
  expect(info.bands[1].overviews.map(({ size }) => size.join())).toEqual(['100,52', '50,26', '25,13']);

  gdal('gdaladdo', '-q', '-r', 'average', write('plain.tif', await tiffOf(layout, ground)), 2, 4, 8);
  for (const level of ['NONE', 2]) {
    const [ours, theirs] = ['cog.tif', 'plain.tif'].map((name) => gdalBands(path(name), [0, 1], '-ovr', level));
    for (const band of [0, 1]) {
      expectSameValues(ours[band].map(Number.isNaN), theirs[band].map(Number.isNaN));
      expect(
        ours[band].reduce((most, value, i) => Math.max(most, Math.abs(value - theirs[band][i]) || 0), 0),
      ).toBeLessThan(1e-3);
    }
  }
});

testWith('gdalinfo')('a BigTIFF COG of odd size averages the cells that there are', async () => {
  const grid = { width: 33, height: 17, transform };
  const path = workspace().path('cog.tif');
  await writeCog(path, { grid, bands: 1, tileSize: 16, compression: 'none' }, 1000);
  expect(readFileSync(path)[2]).toBe(43);
  expect(validate(path)).toMatch(/is a valid cloud optimized GeoTIFF/);
  const at = (column, row) => ground(column, row, 0);
  expectSameValues(wholeBand(await openBytes(readFileSync(path))), cellsOf(grid, at));
  const [overview] = gdalBands(path, [0], '-ovr', 0);
  expect([overview.length, overview[16], overview.at(-1)]).toEqual([17 * 9, (at(32, 0) + at(32, 1)) / 2, at(32, 16)]);
});
